// Package specs holds the commands that do a thing once and replay it: run, scout,
// record and heal for proof specs, replay for API maps, and those of the directory.
package specs

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/httpapi/web/fetch"
)

const group = "Specs and replay"

// Options supply what the commands need besides a browser. Each function is called
// for every command, so that changed settings take effect. Nil means the defaults.
type Options struct {
	// Model writes and judges specs. Nil, or a nil result, is no model.
	Model func() (*proof.Model, error)
	// Fetch makes the requests of http observations. Nil means the zero client.
	Fetch func() (*fetch.Client, error)
	// Directory says where specs and API maps are kept.
	Directory DirectoryOptions
}

// rows are the commands' shared state.
type rows struct {
	Options
}

// Commands returns the rows, for a host to add to its table.
func Commands(options *Options) command.Table {
	r := &rows{Options: *cmp.Or(options, &Options{})}
	return slices.Concat(r.proofRows(), r.apiRows(), r.directoryRows())
}

// Getter makes a run's requests with a client that reaches no cloud metadata address,
// and sends nobody's cookies. Nil means the zero client.
func Getter(client *fetch.Client) proof.Getter {
	return func(ctx context.Context, address string, allow func(string) error) (int, string, error) {
		bound := *cmp.Or(client, &fetch.Client{})
		own := bound.Allow
		bound.Allow = func(ctx context.Context, u *url.URL) error {
			if err := allow(u.String()); err != nil || own == nil {
				return err
			}
			return own(ctx, u)
		}
		response, err := bound.Get(ctx, address)
		if err != nil {
			return 0, "", err
		}
		return response.Status, response.Body, nil
	}
}

// RunOptions returns the options of a run, with the model and the client as they are now.
func (o *Options) RunOptions() (options *proof.Options, err error) {
	options = &proof.Options{}
	var client *fetch.Client
	if o.Fetch != nil {
		client, err = o.Fetch()
	}
	if options.Get = Getter(client); o.Model != nil && err == nil {
		options.Model, err = o.Model()
	}
	return options, err
}
