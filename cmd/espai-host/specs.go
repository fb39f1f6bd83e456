package main

import "github.com/spf13/cobra"

func specCommands() []*cobra.Command { return nil }
