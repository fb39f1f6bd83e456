package proof

import (
	"time"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/model"
)

// Status is a run's verdict.
type Status string

// The verdicts.
const (
	Pass Status = "pass"
	Fail Status = "fail"
	// Inconclusive means that nothing failed, but something could not be judged.
	Inconclusive Status = "inconclusive"
)

// Evidence is the bundle of a run. Its lists are those of the last iteration, in the
// spec's order; Actions ends at the one that failed. It holds no password.
type Evidence struct {
	Status       Status     `json:"status"`
	Iterations   int        `json:"iterations"`
	Observations []Observed `json:"observations"`
	Actions      []Acted    `json:"actions"`
	Assertions   []Asserted `json:"assertions"`
	Content      []Content  `json:"content,omitempty"` // what the read actions gave
	Errors       []string   `json:"errors"`
	Risk         Risk       `json:"risk"` // as it was computed
	Usage        *Usage     `json:"usage,omitzero"`
	Timings      Timings    `json:"timings"`
}

// Observed is what came of an [Observation].
type Observed struct {
	Kind       string `json:"kind"`
	OK         bool   `json:"ok"`
	Detail     string `json:"detail,omitzero"`
	DurationMS int    `json:"durationMs"`
}

// Acted is what came of an [Action].
type Acted struct {
	Op        string  `json:"op"`
	OK        bool    `json:"ok"`
	Error     string  `json:"error,omitzero"`
	ReadValue *string `json:"readValue,omitzero"`
	// Skipped means that its optional argument was left out, so its field was left alone, or that it was done already.
	Skipped    bool `json:"skipped,omitzero"`
	DurationMS int  `json:"durationMs"`
}

// Asserted is what came of an [Assertion].
type Asserted struct {
	Kind   string `json:"kind"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail,omitzero"`
}

// Content is a text that was read. Type is "text".
type Content struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// Usage is what was spent on a model.
type Usage struct {
	Tokens int     `json:"tokens"`
	Cost   float64 `json:"cost,omitzero"` // if the endpoint states it
	Model  string  `json:"model"`
}

func (u *Usage) plus(answer *model.Answer) *Usage {
	if u == nil {
		u = &Usage{}
	}
	return &Usage{u.Tokens + answer.Tokens, u.Cost + answer.Cost, answer.Model}
}

// Timings are in milliseconds, over all iterations.
type Timings struct {
	TotalMS   int `json:"totalMs"`
	ObserveMS int `json:"observeMs"`
	ActMS     int `json:"actMs"`
	AssertMS  int `json:"assertMs"`
}

func since(start time.Time) int { return int(time.Since(start).Milliseconds()) }

// hide takes the secrets out, and only then cuts long texts, so that no part of one stays.
func (e *Evidence) hide(hidden *secrets) {
	clean := func(text *string) { *text = budget.Clip(hidden.hide(*text), 1000) }
	for i := range e.Observations {
		clean(&e.Observations[i].Detail)
	}
	for i := range e.Assertions {
		clean(&e.Assertions[i].Detail)
	}
	for i := range e.Errors {
		clean(&e.Errors[i])
	}
	for i := range e.Actions {
		a := &e.Actions[i]
		if clean(&a.Error); a.ReadValue != nil {
			*a.ReadValue = budget.Clip(hidden.hide(*a.ReadValue), budget.Default)
			e.Content = append(e.Content, Content{"text", *a.ReadValue})
		}
	}
}
