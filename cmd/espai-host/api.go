package main

import (
	"log/slog"

	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/command"
)

// apiOptions says what the stock host offers.
func apiOptions(log *slog.Logger) *httpapi.Options {
	return &httpapi.Options{Commands: command.Core(), Logger: log}
}
