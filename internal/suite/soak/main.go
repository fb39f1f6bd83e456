// Command soak puts a host under load, through the real extension, and judges
// what comes of it. It prints its figures as a Markdown table, and exits with 1
// if one is out of bounds. `make soak` runs it; docs/reliability.md has the figures.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"
)

// plan is the size of a run.
type plan struct {
	clients, tabs, calls int
	phrases              int // that each of two clients types into one field
	requests, lines      int // of the noisy page
	holdLimit            time.Duration
}

func main() {
	var p plan
	flag.IntVar(&p.clients, "clients", 8, "clients that call at once")
	flag.IntVar(&p.tabs, "tabs", 20, "tabs that they share")
	flag.IntVar(&p.calls, "calls", 10_000, "mixed calls in all")
	flag.IntVar(&p.phrases, "phrases", 50, "phrases that each of two clients types into one field")
	flag.IntVar(&p.requests, "requests", 5000, "requests that the noisy page makes")
	flag.IntVar(&p.lines, "lines", 50_000, "lines that the noisy page logs")
	flag.DurationVar(&p.holdLimit, "hold", time.Second, "how long the noisy page may hold up another tab's call")
	limit := flag.Duration("timeout", 20*time.Minute, "when to give up")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	ctx, cancel := context.WithTimeout(ctx, *limit)
	err := run(ctx, p, os.Stdout)
	cancel()
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, p plan, out io.Writer) (err error) {
	if p.clients < 1 || p.tabs < 2 || p.calls < 1 || p.phrases < 1 || p.requests < 1 {
		return errors.New("a run needs two tabs, and at least one of everything else")
	}
	r, err := startRig(ctx, p.tabs)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.close()) }()
	var figures report
	// What was measured is printed even if a later part fails.
	defer func() { err = errors.Join(err, figures.write(out)) }()

	if err := r.warmUp(ctx); err != nil {
		return err
	}
	before, err := r.levels(ctx)
	if err != nil {
		return err
	}
	for _, part := range []func(context.Context, plan, *report) error{r.mix, r.typeTogether, r.flood} {
		if err := part(ctx, p, &figures); err != nil {
			return err
		}
	}
	return r.compare(ctx, before, &figures)
}

// report is the figures of a run.
type report []figure

type figure struct {
	what, value, bound string
	ok                 bool
}

func (r *report) judge(what string, value any, bound string, ok bool) {
	*r = append(*r, figure{what, fmt.Sprint(value), bound, ok})
}

func (r *report) note(what string, value any) { r.judge(what, value, "", true) }

// write prints the table, and returns the figures that are out of bounds as an error.
func (r *report) write(out io.Writer) (err error) {
	fmt.Fprint(out, "| what | measured | bound |\n| --- | --- | --- |\n")
	for _, f := range *r {
		if !f.ok {
			err = errors.Join(err, fmt.Errorf("%s: %s, but the bound is %s", f.what, f.value, f.bound))
			f.value += " **failed**"
		}
		fmt.Fprintf(out, "| %s | %s | %s |\n", f.what, f.value, f.bound)
	}
	return err
}
