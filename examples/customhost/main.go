// Command customhost is a native host of its own. It offers only the commands that
// change nothing, and adds one, so an agent can read the user's tabs but not act in them.
//
//	go build ./examples/customhost && ./customhost install
//
// It lives beside the stock host, with its own extension. In ~/espai.toml its entry
// comes after the stock host's, and is the one whose origin is that extension's.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/espai/espai"
	"github.com/espai/espai/browser"
	"github.com/espai/espai/extension"
	"github.com/espai/espai/extension/install"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/httpapi/host"
	"github.com/espai/espai/registry"
)

var identity = extension.Identity{
	HostName: "com.example.reader",
	Name:     "espai reader",
	// Make your own: openssl genrsa 2048 | openssl rsa -pubout -outform DER | base64
	Key: "MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA6lEmGKPuwGA75HoaJQMy+igY4jNW4B6NnMJy9S5VdnLkHpm+L4A9igwi7EnxqjLc5Mw1BlIpxa8i+4mBSCO1Nh0zdojnZ4gyp3Us6EHu6tJFUnokwCxuyxpPNjEIyT5UvgMIU666RAYK601YSCVwKQfyCW5r7yex+PlCbwBpJDQx92FLx8JWlNs9LsC+9XOnhCbFDrRO4aOkd/W9mpaCq8bgTw/l47rnbHL3yhRuXeEvb+E/coDO+gTLayZu6Jn4saQ9slT8mAk9zPVYnmrjBupB3oOeQhCXW5K52TSDz4YZ4WSKZHaOYm+B6LcB6n/SfaWx11xgbWWqQHlAtTSbnwIDAQAB",
}

type countArgs struct {
	Word string `json:"word" jsonschema:"the word to count, in any letter case"`
}

type counted struct {
	Count int `json:"count"`
}

// mentions is served at GET /tabs/{id}/mentions, and appears in the guide.
var mentions = command.OnTab(command.Spec{
	Name: "mentions", Group: "Read", ReadOnly: true, Example: "word=tea",
	Summary: "Counts how often the visible text has a word.",
}, func(ctx context.Context, tab *browser.Tab, args countArgs) (counted, error) {
	text, err := tab.Text(ctx, nil)
	return counted{strings.Count(strings.ToLower(text), strings.ToLower(args.Word))}, err
})

func main() {
	if err := run(context.Background(), strings.Join(os.Args[1:], " ")); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args string) error {
	switch {
	case args == "install":
		installed, err := install.Install(&install.Options{Identity: identity})
		if err == nil {
			fmt.Println(installed)
		}
		return err
	case strings.HasPrefix(args, "chrome-extension://"): // how a browser starts it
		return serve(ctx)
	}
	return fmt.Errorf("usage: %s install", os.Args[0])
}

func serve(ctx context.Context) error {
	b, err := espai.Native(ctx, nil)
	if err != nil {
		return err
	}
	defer b.Close()
	reads := command.Core().Only(func(c *command.Command) bool { return c.ReadOnly })
	api := httpapi.New(b, &httpapi.Options{Commands: append(reads, mentions)})
	return host.Serve(ctx, api, &host.Options{
		Kind: registry.Extension, Browser: b.About().Browser, Origin: b.About().Origin, Until: b.Done(),
	})
}
