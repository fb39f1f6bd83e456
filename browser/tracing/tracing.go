// Package tracing measures a page: a trace for the Performance panel of DevTools or
// for Perfetto, and a few figures on how it loaded and what it holds.
//
// Match its errors with errors.Is and browser.ErrNotApplied or browser.ErrTooLarge.
package tracing

import (
	"context"
	_ "embed" // for the script
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	cdptracing "github.com/chromedp/cdproto/tracing"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// Limits on a trace.
const (
	// BufferBytes is how much the browser records, in its own compact form. Then it stops.
	BufferBytes = 24 << 20
	// MaxBytes is the size of the largest trace, as JSON.
	MaxBytes = 128 << 20
)

// Start begins a trace of these categories or, with none, of those that the Performance
// panel shows. A browser records one at a time. It ends with [Stop], or with the session.
func Start(ctx context.Context, s cdp.Session, categories ...string) error {
	if len(categories) == 0 {
		categories = []string{
			"devtools.timeline", "disabled-by-default-devtools.timeline", "disabled-by-default-devtools.timeline.frame",
			"disabled-by-default-v8.cpu_profiler", "v8.execute", "blink.user_timing", "blink.console", "loading", "latencyInfo",
		}
	}
	err := protocol.Do(ctx, s, cdptracing.Start, cdptracing.StartParams{
		TransferMode: cdptracing.StartTransferModeReturnAsStream,
		TraceConfig: &cdptracing.TraceConfig{
			RecordMode: cdptracing.TraceConfigRecordModeRecordUntilFull, TraceBufferSizeInKb: BufferBytes >> 10,
			IncludedCategories: categories, ExcludedCategories: []string{"*"},
		},
	})
	if protocol.ReasonOf(err) == protocol.Tracing {
		return fault.NotApplied.Errorf("the browser is recording a trace already, in this tab or another: stop that one first")
	}
	return err
}

// Trace is what was recorded.
type Trace struct {
	JSON []byte // in the Trace Event Format
	Full bool   // the buffer filled, so later events are missing
}

// Stop ends the trace and returns it.
func Stop(ctx context.Context, s cdp.Session) (*Trace, error) {
	completions, cancel := s.Subscribe(cdptracing.TracingComplete.Method)
	defer cancel()
	if err := protocol.Do(ctx, s, cdptracing.End, cdp.Empty{}); protocol.ReasonOf(err) == protocol.NotTracing {
		return nil, fault.NotApplied.Errorf("this tab is recording no trace: start one first")
	} else if err != nil {
		return nil, err
	}
	var complete cdptracing.EventTracingComplete
	select {
	case event := <-completions:
		if protocol.Unmarshal(event, &complete) != nil {
			return nil, fault.Gone.Errorf("the debugger's session ended, and the trace with it")
		}
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	data, err := protocol.ReadStream(ctx, s, complete.Stream, MaxBytes)
	if errors.Is(err, fault.TooLarge) {
		return nil, fmt.Errorf("%w: trace for a shorter time, or fewer categories", err)
	} else if err != nil {
		return nil, err
	}
	return &Trace{data, complete.DataLossOccurred}, nil
}

//go:embed timings.js
var timingsScript string

// Metrics are figures on the main frame's document. Times are in milliseconds from
// the start of its navigation, and absent until they have come.
type Metrics struct {
	FirstByte        int     `json:"first_byte_ms,omitzero"`
	DOMContentLoaded int     `json:"dom_content_loaded_ms,omitzero"`
	Load             int     `json:"load_ms,omitzero"`
	FirstPaint       int     `json:"first_contentful_paint_ms,omitzero"`
	LargestPaint     int     `json:"largest_contentful_paint_ms,omitzero"`
	LayoutShift      float64 `json:"layout_shift"` // the sum of those that no input caused
	Resources        int     `json:"resources"`
	TransferBytes    int     `json:"transfer_bytes"` // of those whose sites tell

	// These count all that the page's process holds.
	HeapBytes int `json:"js_heap_bytes"`
	Nodes     int `json:"nodes"`
	Listeners int `json:"listeners"`
	Documents int `json:"documents"`
}

// Measure returns a page's metrics.
func Measure(ctx context.Context, s cdp.Session) (*Metrics, error) {
	// getMetrics overtakes earlier commands, so this one is awaited. It stays enabled, since calls may overlap.
	if err := protocol.Do(ctx, s, performance.Enable, performance.EnableParams{}); err != nil {
		return nil, err
	}
	reply, err := protocol.Call(ctx, s, performance.GetMetrics, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	m := &Metrics{}
	counters := map[string]*int{"JSHeapUsedSize": &m.HeapBytes, "Nodes": &m.Nodes, "JSEventListeners": &m.Listeners, "Documents": &m.Documents}
	for _, metric := range reply.Metrics {
		if counter := counters[metric.Name]; counter != nil {
			*counter = int(metric.Value)
		}
	}
	if err := protocol.CallIsolated(ctx, s, timingsScript, nil, m); err != nil {
		return nil, err
	}
	return m, nil
}
