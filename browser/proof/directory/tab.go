package directory

import (
	"context"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/netcap/apimap"
)

// LookupTab is [Directory.Lookup] for the page that a tab shows, which it scouts if no tier has it.
func (d Directory) LookupTab(ctx context.Context, tab *browser.Tab, kind Kind) (*Found, error) {
	info, err := tab.Info(ctx)
	if err != nil {
		return nil, err
	}
	q := Query{URL: info.URL, Kind: kind, Scout: func(ctx context.Context) ([]*Entry, error) { return Scout(ctx, tab, kind) }}
	if kind != API {
		if q.Fingerprint, err = proof.Fingerprint(ctx, tab); err != nil {
			return nil, err
		}
	}
	return d.Lookup(ctx, q)
}

// Scout returns entries for a tab's page, or for [API] one for its traffic. It stores none.
func Scout(ctx context.Context, tab *browser.Tab, kind Kind) ([]*Entry, error) {
	if kind == API {
		m, err := apimap.Scout(ctx, tab, nil)
		if err != nil {
			return nil, err
		}
		e, err := OfAPI(m)
		return []*Entry{e}, err
	}
	scouted, err := proof.Scout(ctx, tab, nil)
	if err != nil {
		return nil, err
	}
	entries := make([]*Entry, len(scouted.Specs))
	for i, spec := range scouted.Specs {
		if entries[i], err = OfSpec(spec); err != nil {
			return nil, err
		}
	}
	return entries, nil
}
