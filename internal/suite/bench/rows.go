package main

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
)

// tool is a way to drive one tab.
type tool interface {
	// do runs open, eval, outline, click, look (a click, and what came of it), type or screenshot.
	do(verb, argument string) (reply string, took time.Duration, err error)
	close() error
}

// bench holds espai, Playwright and agent-browser, in that order.
type bench struct{ tools []tool }

// sample is one round's figures for one tool.
type sample struct{ ms, bytes, kept float64 }

// inTurn opens a page in every tool, and then lets them take turns, so that none has the quieter moments.
func (b *bench) inTurn(url string, rounds int, round func(t tool, n int) (sample, error)) ([]sample, error) {
	all := make([][]sample, len(b.tools))
	for n := -1; n < rounds; n++ {
		for i, t := range b.tools {
			var s sample
			var err error
			if n < 0 {
				_, _, err = t.do("open", url)
			} else if s, err = round(t, n); err == nil {
				all[i] = append(all[i], s)
			}
			if err != nil {
				return nil, fmt.Errorf("%T on %s: %w", t, url, err)
			}
		}
	}
	medians := make([]sample, len(all))
	for i, samples := range all {
		slices.SortFunc(samples, func(a, b sample) int { return int(math.Copysign(1, a.ms-b.ms)) })
		medians[i] = samples[len(samples)/2]
	}
	return medians, nil
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// report prints a row. Its ratio is to the better of the first peers peers.
func report(label string, samples []sample, peers int, figure func(sample) float64) {
	figures := make([]float64, len(samples))
	for i, s := range samples {
		figures[i] = figure(s)
	}
	fmt.Printf("| %s | %.1f | %.1f | %.1f | %.2f |\n", label, figures[0], figures[1], figures[2], figures[0]/slices.Min(figures[1:1+peers]))
}

func timeOf(s sample) float64 { return s.ms }
func sizeOf(s sample) float64 { return s.bytes / 1000 }

var word = regexp.MustCompile(`[\p{L}\p{N}]{4,}`)

func (b *bench) outlines(pages map[string]string) error {
	means := slices.Repeat([]sample{{1, 1, 1}}, len(b.tools))
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		samples, err := b.inTurn(pages[name], 3, func(t tool, n int) (sample, error) {
			// A change before each round keeps a cache from answering.
			text, _, err := t.do("eval", fmt.Sprintf(`(document.body.prepend("round%d "), document.body.innerText)`, n))
			if err != nil {
				return sample{}, err
			}
			outline, took, err := t.do("outline", "")
			words := slices.Compact(slices.Sorted(slices.Values(word.FindAllString(strings.ToLower(text), -1))))
			lower, all := strings.ToLower(outline), len(words)
			kept := slices.DeleteFunc(words, func(w string) bool { return !strings.Contains(lower, w) })
			return sample{milliseconds(took), float64(len(outline)), float64(len(kept)) / float64(all)}, err
		})
		if err != nil {
			return err
		}
		for i, s := range samples {
			root := func(x float64) float64 { return math.Pow(x, 1/float64(len(pages))) }
			means[i] = sample{means[i].ms * root(s.ms), means[i].bytes * root(s.bytes), means[i].kept * root(s.kept)}
		}
	}
	report("whole outline, ms", means, 2, timeOf)
	report("whole outline, KB", means, 2, sizeOf)
	fmt.Printf("| words kept, %% | %.1f | %.1f | %.1f | |\n", 100*means[0].kept, 100*means[1].kept, 100*means[2].kept)
	return nil
}

const (
	formPage = `<button id=go onclick="window.pressed = (window.pressed ?? 0) + 1">Press</button><textarea id=note aria-label=Note></textarea>`
	// plant gives any page a button whose effect shows.
	plant = `void (window.go ?? (document.body.insertAdjacentHTML("afterbegin", "<button id=go style='position:relative;z-index:2147483647'>Press</button><p id=told></p>"),
		go.addEventListener("click", () => told.textContent = "pressed" + (window.pressed = (window.pressed ?? 0) + 1) + "times")))`
)

func (b *bench) actions(form, article string) error {
	note := strings.Repeat("Sow 3 rows of peas, then wait. ", 7)[:200]
	for _, job := range []struct {
		label, verb, argument string
		rounds, peers         int // agent-browser neither verifies a click nor sends keys
		proof                 func(n int) (expression, want string)
	}{
		{"eval, ms", "eval", "1", 31, 2, nil},
		{"click alone, ms", "click", "", 31, 1, func(n int) (string, string) { return "`${pressed}`", fmt.Sprint(n + 1) }},
		{"type 200 characters, ms", "type", note, 5, 1, func(int) (string, string) { return "note.value", note }},
		{"screenshot, ms", "screenshot", "", 9, 2, nil},
	} {
		samples, err := b.inTurn(form, job.rounds, func(t tool, n int) (sample, error) {
			_, took, err := t.do(job.verb, job.argument)
			if err == nil && job.proof != nil {
				expression, want := job.proof(n)
				if got, _, _ := t.do("eval", expression); got != want {
					err = fmt.Errorf("after %s the page has %q", job.verb, got)
				}
			}
			return sample{ms: milliseconds(took)}, err
		})
		if err != nil {
			return err
		}
		report(job.label, samples, job.peers, timeOf)
	}

	samples, err := b.inTurn(article, 7, func(t tool, n int) (sample, error) {
		if _, _, err := t.do("eval", plant); err != nil {
			return sample{}, err
		}
		seen, took, err := t.do("look", "")
		if err == nil && !strings.Contains(seen, fmt.Sprint("pressed", n+1, "times")) {
			err = fmt.Errorf("the click's effect is not in %.200q", seen)
		}
		return sample{ms: milliseconds(took), bytes: float64(len(seen))}, err
	})
	if err == nil {
		report("click and see its effect, ms", samples, 2, timeOf)
		report("click and see its effect, bytes", samples, 2, func(s sample) float64 { return s.bytes })
	}
	return err
}
