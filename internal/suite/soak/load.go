package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// calls are the mix. Each makes one request, and most require a reply that only their own tab or token could give.
var calls = []func(ctx context.Context, d *desk, token string) error{
	func(ctx context.Context, d *desk, _ string) error { return d.get(ctx, "/title", d.name) },
	func(ctx context.Context, d *desk, _ string) error { return d.get(ctx, "", d.name) },
	func(ctx context.Context, d *desk, _ string) error {
		return d.get(ctx, "/snapshot", `page "`+d.name, `button "Row 9"`)
	},
	func(ctx context.Context, d *desk, _ string) error { return d.get(ctx, "/text", "saved "+d.name) },
	func(ctx context.Context, d *desk, _ string) error { return d.get(ctx, "/query?sel=p", "saved "+d.name) },
	func(ctx context.Context, d *desk, _ string) error {
		return d.get(ctx, "/network?limit=1", `"items":[{`)
	},
	func(ctx context.Context, d *desk, _ string) error {
		return d.post(ctx, "/wait", args{"text": "saved " + d.name}, d.name)
	},
	func(ctx context.Context, d *desk, token string) error {
		return d.post(ctx, "/eval", args{"js": fmt.Sprintf("return document.title + %q", token)}, d.name+token)
	},
	func(ctx context.Context, d *desk, token string) error {
		return d.post(ctx, "/fill", args{"name": "Note", "text": d.name + token}, `"value":"`+d.name+token+`"`)
	},
	func(ctx context.Context, d *desk, token string) error {
		return d.post(ctx, "/type", args{"name": "Note", "text": d.name + token, "clear": true}, `"value":"`+d.name+token+`"`)
	},
	func(ctx context.Context, d *desk, token string) error {
		size := []string{"S", "M", "L"}[int(token[len(token)-2])%3]
		return d.post(ctx, "/select", args{"name": "Size", "value": size}, `"value":"`+size+`"`)
	},
	func(ctx context.Context, d *desk, _ string) error {
		err := d.post(ctx, "/click", args{"name": "Save"}, "/echo?text="+d.name)
		if err == nil {
			d.saves.Add(1)
		}
		return err
	},
	func(ctx context.Context, d *desk, token string) error {
		steps := []args{
			{"tab_id": d.id, "command": "fill", "args": args{"name": "Note", "text": d.name + token}},
			{"command": "title"},
		}
		_, err := d.call(ctx, http.MethodPost, "/batch", steps, d.name+token, `"title":"`+d.name)
		return err
	},
}

// warmUp makes each call on each tab, so that what is made only once is in the starting levels.
func (r *rig) warmUp(ctx context.Context) error {
	failures := make([]error, len(r.desks))
	var tabs sync.WaitGroup
	for i, d := range r.desks {
		tabs.Go(func() {
			for _, call := range calls {
				failures[i] = errors.Join(failures[i], call(ctx, d, r.token()))
			}
		})
	}
	tabs.Wait()
	return errors.Join(failures...)
}

// mix has every client call every tab, in an order that is the same in each run.
func (r *rig) mix(ctx context.Context, p plan, figures *report) error {
	took, failures := make([]time.Duration, p.calls), make([]error, p.calls)
	var next atomic.Int64
	var clients sync.WaitGroup
	began := time.Now()
	for range p.clients {
		clients.Go(func() {
			for i := next.Add(1) - 1; i < int64(p.calls) && ctx.Err() == nil; i = next.Add(1) - 1 {
				d := r.desks[rand.New(rand.NewPCG(1, uint64(i))).IntN(len(r.desks))]
				sent := time.Now()
				failures[i] = calls[int(i)%len(calls)](ctx, d, r.token())
				took[i] = time.Since(sent)
			}
		})
	}
	clients.Wait()
	if err := context.Cause(ctx); err != nil {
		return fmt.Errorf("after %d calls: %w", next.Load(), err)
	}
	elapsed := time.Since(began)
	slices.Sort(took)
	failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil })
	figures.note(fmt.Sprintf("%d mixed calls by %d clients on %d tabs", p.calls, p.clients, len(r.desks)),
		fmt.Sprintf("%.1f s, %.0f a second", elapsed.Seconds(), float64(p.calls)/elapsed.Seconds()))
	figures.note("a call: median, 99th percentile, slowest", spread(took))
	figures.judge("wrong, lost or crossed replies", len(failures), "0", len(failures) == 0)

	miscounted := 0
	for _, d := range r.desks {
		saves, err := ask[int64](ctx, d, "saves")
		if failures = append(failures, err); saves != d.saves.Load() {
			miscounted++
		}
	}
	figures.judge("tabs with a click lost or repeated", miscounted, "0", miscounted == 0)
	return errors.Join(failures[:min(len(failures), 10)]...)
}

// spread needs its times sorted.
func spread(took []time.Duration) string {
	at := func(percent int) int64 { return took[(len(took)-1)*percent/100].Milliseconds() }
	return fmt.Sprintf("%d, %d, %d ms", at(50), at(99), at(100))
}

// typeTogether has two clients type into one field.
func (r *rig) typeTogether(ctx context.Context, p plan, figures *report) error {
	d := r.desks[0]
	phrases := []string{"the quick brown fox jumps;", "0123456789 9876543210;"}
	failures := make([]error, len(phrases))
	var clients sync.WaitGroup
	for i, phrase := range phrases {
		clients.Go(func() {
			for n := 0; n < p.phrases && failures[i] == nil; n++ {
				failures[i] = d.post(ctx, "/type", args{"name": "Shared", "text": phrase, "changes": false})
			}
		})
	}
	clients.Wait()
	text, err := ask[string](ctx, d, "shared")
	whole := strings.Count(text, phrases[0]) + strings.Count(text, phrases[1])
	figures.judge("phrases that arrived whole, from two clients typing into one field", whole, fmt.Sprint("all ", 2*p.phrases),
		whole == 2*p.phrases && len(text) == p.phrases*len(phrases[0]+phrases[1]))
	return errors.Join(append(failures, err)...)
}

// flood calls a quiet tab for as long as a noisy one, whose console nobody has asked for, is at work.
func (r *rig) flood(ctx context.Context, p plan, figures *report) error {
	noisy, err := r.open(ctx)
	if err != nil {
		return err
	}
	if err := noisy.get(ctx, "/snapshot", noisy.name); err != nil {
		return err
	}
	before, ended := r.echoes.Load(), make(chan error, 1)
	go func() {
		ended <- noisy.post(ctx, "/eval", args{"js": fmt.Sprintf("await flood(%d, %d)", p.requests, p.lines), "timeout_ms": 240_000})
	}()
	var took []time.Duration
	for quiet := r.desks[1]; err == nil && (len(ended) == 0 || len(took) == 0); {
		sent := time.Now()
		err = quiet.get(ctx, "/snapshot", quiet.name)
		took = append(took, time.Since(sent))
	}
	if err = errors.Join(err, <-ended); err != nil {
		return err
	}
	slices.Sort(took)
	made := r.echoes.Load() - before
	figures.judge(fmt.Sprintf("requests by a page that also logs %d lines", p.lines), made, fmt.Sprint("at least ", p.requests), made >= int64(p.requests))
	figures.judge(fmt.Sprintf("%d snapshots of another tab meanwhile: median, 99th percentile, slowest", len(took)),
		spread(took), fmt.Sprint("under ", p.holdLimit), took[len(took)-1] < p.holdLimit)
	return noisy.closeTab(ctx)
}
