package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/httpapi/specs"
	"github.com/espai/espai/registry/settings"
)

// specOptions reads the settings as they are at each call.
func specOptions(file *settings.File) *specs.Options {
	return &specs.Options{
		Fetch: webOptions(file).Fetch,
		Model: func() (*proof.Model, error) {
			s, err := file.Load().Model()
			if s.Name == "" {
				return nil, err
			}
			return &proof.Model{BaseURL: s.BaseURL, APIKey: string(s.APIKey), Name: s.Name, Timeout: time.Duration(s.TimeoutMS) * time.Millisecond}, err
		},
	}
}

func specCommands() []*cobra.Command { return nil }
