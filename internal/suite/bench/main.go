// Command bench measures espai, installed and over HTTP, beside Playwright and
// agent-browser. `make bench` runs it; docs/performance.md gives the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/signal"
	"slices"

	"github.com/espai/espai/internal/testkit/testbrowser"
)

func main() {
	peers := flag.String("peers", ".tools/peers", "the `folder` where playwright-core and agent-browser are installed")
	saved := flag.String("pages", "", "a `folder` of saved pages, NAME.html or NAME.html.gz, in place of generated ones")
	flag.Parse()
	if err := run(*peers, *saved); err != nil {
		log.Fatal(err)
	}
}

func run(peers, saved string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	scratch, err := os.MkdirTemp("", "espai-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	site := testbrowser.StartSite()
	defer site.Close()
	pages, err := servePages(site, saved)
	if err != nil {
		return err
	}

	own, err := startEspai(ctx, scratch)
	if err != nil {
		return err
	}
	b := &bench{tools: []tool{own}}
	defer func() {
		for _, t := range b.tools {
			err = errors.Join(err, t.close())
		}
	}()
	idle := own.residentMB()
	for _, start := range []func(context.Context, string, string) (tool, error){startPlaywright, startAgentBrowser} {
		peer, err := start(ctx, peers, scratch)
		if err != nil {
			return err
		}
		b.tools = append(b.tools, peer)
	}

	fmt.Println("| row | espai | Playwright | agent-browser | ratio |\n| --- | --- | --- | --- | --- |")
	if err := b.outlines(pages); err != nil {
		return err
	}
	if err := b.actions(site.Page(formPage), pages[slices.Min(slices.Collect(maps.Keys(pages)))]); err != nil {
		return err
	}
	growth, err := own.growth(site)
	if err != nil {
		return err
	}
	busy, err := own.busyMB(site)
	fmt.Printf("\nAn outline of 50,000 elements takes %.1f times as long as one of 5,000.\n", growth)
	fmt.Printf("The host is %.0f MB resident when idle, and at most %.0f MB with 20 busy tabs.\n", idle, busy)
	return err
}
