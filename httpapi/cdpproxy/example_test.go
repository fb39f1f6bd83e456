package cdpproxy_test

import (
	"context"
	"log"

	"github.com/espai/espai"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/cdpproxy"
	"github.com/espai/espai/httpapi/host"
)

func Example() {
	ctx := context.Background()
	b, err := espai.Native(ctx, nil)
	if err != nil {
		log.Fatal(err)
	}
	api := httpapi.New(b, &httpapi.Options{Routes: cdpproxy.Routes(b), Guide: cdpproxy.Guide})
	if err := host.Serve(ctx, api, &host.Options{Until: b.Done(), Close: b.Close}); err != nil {
		log.Fatal(err)
	}
}
