package cdpproxy

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

func (p proxy) serveEvents(w http.ResponseWriter, r *http.Request) error {
	options, timeout, err := readEventsQuery(r)
	if err != nil {
		return err
	}
	ctx := r.Context()
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	events, err := p.browser.RawEvents(ctx, options)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/event-stream")
	stream := http.NewResponseController(w)
	// A reader that has this line misses nothing that happens after it.
	_, _ = io.WriteString(w, ": ready\n\n")
	_ = stream.Flush()                                            // if the reader has left, ctx ends
	secrets, _ := strconv.ParseBool(r.URL.Query().Get("secrets")) // anything else is no
	for m := range events {
		params := jsonv2.Value(m.Params)
		if secrets {
			params = browser.MaskedNamed(p.browser, params)
		} else {
			params = browser.Masked(p.browser, params)
		}
		data, err := protocol.Marshal(struct {
			Tab     browser.TabID `json:"tab_id,omitzero"`
			Session string        `json:"session,omitzero"`
			Event   string        `json:"event"`
			Params  jsonv2.Value  `json:"params"`
		}{m.Tab, m.Session, m.Method, params})
		if err != nil {
			data = fmt.Appendf(nil, `{"event":%q,"params":{"count":1}}`, browser.MissedEvents)
		}
		_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
		_ = stream.Flush()
	}
	return nil
}

func readEventsQuery(r *http.Request) (options *browser.RawEventsOptions, timeout time.Duration, err error) {
	query, tabs, err := readQuery(r, "filter", "secrets", "timeout_ms")
	if err != nil {
		return nil, 0, err
	}
	options = &browser.RawEventsOptions{Filter: listed(query["filter"])}
	if len(tabs) > 1 {
		return nil, 0, fault.BadRequest.Errorf("give one tab, or none for all that are in use")
	} else if len(tabs) == 1 {
		options.Tab = tabs[0]
	}
	if query.Has("timeout_ms") {
		ms, err := strconv.ParseInt(query.Get("timeout_ms"), 10, 32)
		if err != nil || ms < 1 || ms > time.Hour.Milliseconds() {
			return nil, 0, fault.BadRequest.Errorf("timeout_ms is a whole number from 1 to 3600000; without it the stream has no end")
		}
		timeout = time.Duration(ms) * time.Millisecond
	}
	return options, timeout, nil
}
