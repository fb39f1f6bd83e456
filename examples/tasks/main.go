// Command tasks does the tasks of docs/go.md in a small shop of its own.
//
//	go run ./examples/tasks
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/espai/espai"
	"github.com/espai/espai/browser"
	"github.com/espai/espai/snapshot"
)

func main() {
	ctx := context.Background()
	b, err := espai.Launch(ctx, nil) // or espai.Connect(ctx, nil): the browser you are logged into
	if err != nil {
		log.Fatal(err)
	}
	defer b.Close()
	shop := startShop()
	defer shop.Close()
	tab, err := b.Open(ctx, shop.URL)
	for _, task := range []func(context.Context, *browser.Tab) error{order, awaitShipping, listOrders, saveInvoice, readStock, cancelOrder} {
		if err == nil {
			err = task(ctx, tab)
		}
	}
	if err != nil {
		log.Print(err)
	}
}

func order(ctx context.Context, tab *browser.Tab) error {
	_, err := tab.FillForm(ctx, []browser.FormField{
		{Target: snapshot.Label("Email"), Text: "ann@example.com"},
		{Target: snapshot.Label("Product"), Text: "Kettle"}, // a select
		{Target: snapshot.Label("Gift wrap"), Text: "true"}, // a checkbox
	}, nil)
	if err != nil {
		return err
	}
	if _, err := tab.Click(ctx, snapshot.Named("button", "Order"), nil); err != nil {
		return err
	}
	// It finds a response that the last action caused, also one that has come already.
	waited, err := tab.Wait(ctx, browser.Condition{For: browser.ForResponse, URL: "/orders"})
	if err != nil {
		return err
	}
	var reply struct{ Number int }
	err = tab.DecodeResponse(ctx, waited.Request.ID, &reply)
	fmt.Println(waited.Request.Method, waited.Request.Status, reply.Number)
	return err
}

func awaitShipping(ctx context.Context, tab *browser.Tab) error {
	state := snapshot.TestID("state")
	if _, err := tab.Wait(ctx, browser.Condition{Text: "Shipped", In: state}); err != nil {
		return err
	}
	text, err := tab.TextOf(ctx, state)
	fmt.Println(text)
	return err
}

func listOrders(ctx context.Context, tab *browser.Tab) error {
	rows, err := tab.Collect(ctx, snapshot.Rows{Selector: "li", Fields: map[string]string{"name": "b"}}, nil)
	if err != nil {
		return err
	}
	var orders []struct{ Name string }
	err = rows.Decode(&orders)
	fmt.Println(orders)
	return err
}

func saveInvoice(ctx context.Context, tab *browser.Tab) error {
	if _, err := tab.Click(ctx, snapshot.Named("link", "Invoice"), nil); err != nil {
		return err
	}
	waited, err := tab.Wait(ctx, browser.Condition{For: browser.ForDownload})
	if err != nil {
		return err
	}
	fmt.Println(filepath.Base(waited.Download.Path))
	return os.Remove(waited.Download.Path)
}

func readStock(ctx context.Context, tab *browser.Tab) error {
	var left int
	err := tab.EvalInto(ctx, &left, `(product) => stock[product]`, "Kettle")
	fmt.Println(left, "left")
	return err
}

func cancelOrder(ctx context.Context, tab *browser.Tab) error {
	result, err := tab.Click(ctx, snapshot.Named("button", "Cancel"), nil)
	if errors.Is(err, browser.ErrAmbiguous) { // nothing was clicked
		result, err = tab.Click(ctx, snapshot.Target{Name: "Cancel", Near: "Order 17"}, nil)
	}
	if err == nil && result.Dialog != nil {
		fmt.Println(result.Dialog.Message)
		_, err = tab.AnswerDialog(ctx, true, nil, nil)
	}
	return err
}
