package logfile_test

import (
	"log"
	"log/slog"

	"github.com/espai/espai/internal/logfile"
)

func Example() {
	file, err := logfile.New("espai.log")
	if err != nil {
		log.Fatal(err)
	}
	slog.New(slog.NewTextHandler(file, nil)).Info("serving")
}
