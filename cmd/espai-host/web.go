package main

import "github.com/spf13/cobra"

func webCommands() []*cobra.Command { return nil }
