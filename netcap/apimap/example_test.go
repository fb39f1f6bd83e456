package apimap_test

import (
	"context"
	"fmt"
	"log"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/netcap/apimap"
)

func Example() {
	var tab *browser.Tab // on a shop, after a look at one order
	ctx := context.Background()
	m, err := apimap.Scout(ctx, tab, nil)
	if err != nil {
		log.Fatal(err)
	}
	reply, err := m.Replay(ctx, tab, apimap.Call{Operation: "get_orders_by_id", Args: map[string]any{"orderId": 8}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.OK, string(reply.Body))
}

func ExampleBuild() {
	m, err := apimap.Build("https://shop.example.com", []apimap.Exchange{
		{Method: "GET", URL: "https://shop.example.com/api/orders/7", Status: 200},
		{Method: "DELETE", URL: "https://shop.example.com/api/orders/8", Status: 204},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range m.Endpoints() {
		fmt.Println(e.ID, e, e.Writes())
	}
	// Output:
	// delete_orders_by_id DELETE /api/orders/{orderId} true
	// get_orders_by_id GET /api/orders/{orderId} false
}
