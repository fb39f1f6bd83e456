// Command espai drives the user's browser from a shell, through a running host: see espai help.
//
// espai-host install puts a copy of itself under this name. This small build is for a
// machine that has no browser, and reaches one by ESPAI_URL.
package main

import (
	"context"
	"os"

	"github.com/espai/espai/internal/cli"
)

func main() {
	os.Exit(cli.Run(context.Background(), cli.Env{Getenv: os.Getenv, In: os.Stdin, Out: os.Stdout, Err: os.Stderr}, os.Args[1:]))
}
