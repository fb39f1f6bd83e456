package main

import (
	"log/slog"
	"os"
	"slices"

	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/httpapi/specs"
	"github.com/espai/espai/httpapi/web"
	"github.com/espai/espai/registry/settings"
)

// apiOptions says what the stock host offers.
func apiOptions(log *slog.Logger) *httpapi.Options {
	file := &settings.File{Environ: os.Environ(), Logger: log}
	file.Load() // so that a mistake is in the log from the start
	return &httpapi.Options{
		Commands: slices.Concat(command.Core(), web.Commands(webOptions(file)), specs.Commands(specOptions(file))),
		Health:   file.Health,
		Logger:   log,
	}
}
