package httpapi_test

import (
	"context"
	"log"

	"github.com/espai/espai"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/command"
	hosting "github.com/espai/espai/httpapi/host"
)

// A host that can look at pages, and do nothing to them.
func Example() {
	ctx := context.Background()
	b, err := espai.Launch(ctx, nil)
	if err != nil {
		log.Print(err)
		return
	}
	defer b.Close()
	reads := command.Core().Only(func(c *command.Command) bool { return c.ReadOnly })
	api := httpapi.New(b, &httpapi.Options{Commands: reads})
	log.Print(hosting.Serve(ctx, api, &hosting.Options{Until: b.Done()}))
}
