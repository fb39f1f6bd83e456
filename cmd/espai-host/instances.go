package main

import "github.com/spf13/cobra"

func instanceCommands() []*cobra.Command { return nil }
