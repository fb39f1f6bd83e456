package main

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"github.com/espai/espai"
	"github.com/espai/espai/httpapi/host"
	"github.com/espai/espai/registry"
)

func attachCommand() *cobra.Command {
	var lines []string
	cmd := &cobra.Command{
		Use:   "attach ENDPOINT",
		Short: "Serve a browser that has a DevTools endpoint, local or in a grid",
		Long: "ENDPOINT is an http(s):// or ws(s):// address, or the user data folder of a browser that allows debugging at chrome://inspect. " +
			"It prints the API's address, and serves until interrupted. Leaving never closes that browser.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			header := http.Header{}
			for i, line := range lines {
				name, value, ok := strings.Cut(line, ":")
				if !ok {
					return fmt.Errorf("--header number %d has no colon; write it as 'Name: value'", i+1)
				}
				header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
			}
			log := terminalLog()
			b, err := espai.Attach(cmd.Context(), args[0], &espai.AttachOptions{Options: browserOptions(log), Header: header})
			if err != nil {
				return err
			}
			return serve(cmd.Context(), b, &host.Options{Kind: registry.Attach, Logger: log, Ready: printAddress})
		},
	}
	cmd.Flags().StringArrayVarP(&lines, "header", "H", nil, "send this `Name:value` to the endpoint; may be repeated")
	return cmd
}
