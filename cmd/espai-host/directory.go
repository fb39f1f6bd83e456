package main

import "github.com/spf13/cobra"

func directoryCommands() []*cobra.Command { return nil }
