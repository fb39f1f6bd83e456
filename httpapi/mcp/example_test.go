package mcp_test

import (
	"context"
	"log"
	"os"

	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/httpapi/mcp"
)

// The usual tools for one host, and a tool of the program's own.
func Example() {
	err := mcp.Serve(context.Background(), os.Stdin, os.Stdout, &mcp.Options{
		Hosts: func(context.Context) ([]mcp.Host, error) { return []mcp.Host{{URL: os.Getenv("ESPAI_URL")}}, nil },
		Tools: []mcp.Tool{{
			Name: "headings", Description: "Lists the page's headings.", ReadOnly: true,
			Step: func(map[string]any) (command.Step, error) {
				return command.Step{Command: "locate", Args: map[string]any{"role": "heading"}}, nil
			},
		}},
	})
	if err != nil {
		log.Print(err)
	}
}
