package mcp_test

import (
	"context"
	"fmt"
	"net"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/httpapi/mcp"
)

// The usual tools for one host, and a tool of the program's own.
func Example() {
	ctx := context.Background()
	stdio, clientEnd := net.Pipe() // a program passes os.Stdin and os.Stdout
	var serving sync.WaitGroup
	defer serving.Wait()
	serving.Go(func() {
		_ = mcp.Serve(ctx, stdio, stdio, &mcp.Options{
			Hosts: func(context.Context) ([]mcp.Host, error) { return nil, nil }, // such as those in the registry
			Tools: []mcp.Tool{{
				Name: "headings", Description: "Lists the page's headings.", ReadOnly: true,
				Step: func(map[string]any) (command.Step, error) {
					return command.Step{Command: "locate", Args: map[string]any{"role": "heading"}}, nil
				},
			}},
		})
	})

	client := sdk.NewClient(&sdk.Implementation{Name: "model"}, nil)
	session, err := client.Connect(ctx, &sdk.IOTransport{Reader: clientEnd, Writer: clientEnd}, nil)
	if err != nil {
		panic(err)
	}
	defer session.Close()
	for tool, err := range session.Tools(ctx, nil) {
		if err == nil && tool.Name == "headings" {
			fmt.Println(tool.Description)
		}
	}
	// Output: Lists the page's headings.
}
