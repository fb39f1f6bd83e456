// Package proof does a thing in a browser once, and replays it with evidence.
//
// A [Spec] is a JSON file in the public format proof-spec v0: what to observe, what
// to do, and what must hold afterwards. [Scout] and [Record] write specs, [Parse]
// reads them, [Run] carries one out and returns [Evidence], and [Heal] mends one
// whose site has changed.
//
// A spec is untrusted. Its risk is computed, and checked again on each element that
// is really found; it acts only on its target's site; its arguments are text, never
// code; and it runs no command.
//
// Match its errors with errors.Is and browser.ErrBadRequest.
package proof

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"
)

// Version is that of the public format. See also [ExtendedVersion].
const Version = "v0"

// Spec is a tool if it only acts, a gate if it only observes and asserts, and a proof if it does both.
type Spec struct {
	Version     string `json:"version"`
	Target      Site   `json:"target"`
	Name        string `json:"name"` // in snake_case
	Description string `json:"description"`
	// InputSchema describes the arguments. {{key}} in a text of the spec takes one.
	InputSchema *jsonschema.Schema `json:"inputSchema,omitzero"`
	Observe     []Observation      `json:"observe,omitempty"`
	Act         []Action           `json:"act,omitempty"`
	Assert      []Assertion        `json:"assert,omitempty"`
	// NewSince is espai's addition to the format. If it is "first" or "last", a pass needs the page to
	// show something that is asserted more times than it did just before that step.
	NewSince string `json:"x-newSince,omitzero"`
	// SkipIfDone, which other runners ignore, has steps to leave out if the first one's element is not
	// there and the page is ready for what follows, as when the user is signed in already.
	SkipIfDone []Span  `json:"x-skipIfDone,omitempty"`
	Loop       *Repeat `json:"loop,omitzero"`
	// Risk is a hint for readers. A run goes by [RiskOf].
	Risk       Risk        `json:"risk,omitzero"`
	Provenance *Provenance `json:"provenance,omitzero"`
}

// Site is the page that a spec starts on.
type Site struct {
	URL                 string `json:"url"`
	Fingerprint         string `json:"fingerprint,omitzero"` // see [Fingerprint]
	FingerprintStrategy string `json:"fingerprintStrategy,omitzero"`
}

// Element is an element, by its ARIA role and accessible name. An empty name fits any.
type Element struct {
	Role string `json:"role"`
	Name string `json:"name"`
	Nth  *int   `json:"nth,omitzero"` // among the matches, from 0
	// Unnamed marks a page's only editor with no name. Name is then a guess from what stood near it, which may change.
	Unnamed bool `json:"x-unnamed,omitzero"`
}

// String describes e for a message.
func (e Element) String() string {
	text := fmt.Sprintf("%s %q", e.Role, e.Name)
	if e.Nth != nil {
		text += fmt.Sprint(" nth ", *e.Nth)
	}
	return text
}

// Observation is a look at the page or a server, before any action.
type Observation struct {
	Kind    string  `json:"kind"` // dom, http, exec or note
	Target  Element `json:"target,omitzero"`
	As      string  `json:"as,omitzero"` // exists, text or value
	URL     string  `json:"url,omitzero"`
	Expect  Expect  `json:"expect,omitzero"`
	Command string  `json:"command,omitzero"`
	Source  string  `json:"source,omitzero"`
	Field   string  `json:"field,omitzero"`
}

// Expect is what an [Observation] must find.
type Expect struct {
	Status         int    `json:"status,omitzero"` // zero is any below 400
	BodyIncludes   string `json:"bodyIncludes,omitzero"`
	ExitCode       *int   `json:"exitCode,omitzero"`
	StdoutIncludes string `json:"stdoutIncludes,omitzero"`
}

// Action is one step.
type Action struct {
	// Op is click, fill, select, check, submit, read or exec. With [ExtendedVersion] it may also be
	// key, type, replace, select_text, upload, drag, dialog, navigate, reload, go, wait or tab.
	Op     string  `json:"op"`
	Target Element `json:"target,omitzero"`
	// Value is the text of fill, the option's label of select, or "true" or "false" for check.
	Value string `json:"value,omitzero"`
	// Secret is espai's addition to the format: the name of one of the user's secrets, which fill enters in place of a Value.
	Secret    string `json:"x-secret,omitzero"`
	As        string `json:"as,omitzero"` // text, value or attr
	Attr      string `json:"attr,omitzero"`
	Command   string `json:"command,omitzero"`
	TimeoutMS int    `json:"timeoutMs,omitzero"`

	// The rest need [ExtendedVersion].

	Times     int    `json:"times,omitzero"`     // of a key or a click
	Modifiers string `json:"modifiers,omitzero"` // of a click, such as "Control+Shift"
	Button    string `json:"button,omitzero"`
	At        *Point `json:"at,omitzero"` // from the target's top left
	// To, ToAt, Place, By and Path are as in [browser.DragOptions].
	To     Element `json:"to,omitzero"`
	ToAt   *Point  `json:"toAt,omitzero"`
	Place  string  `json:"place,omitzero"`
	By     *Point  `json:"by,omitzero"`
	Path   []Point `json:"path,omitempty"`
	Old    string  `json:"old,omitzero"`    // what replace replaces
	URL    string  `json:"url,omitzero"`    // of navigate
	Accept *bool   `json:"accept,omitzero"` // of a dialog, whose type is As
	Until  string  `json:"until,omitzero"`  // what a wait is for
	// Index is a tab, 0 being the run's own and 1 the first that its steps open, or an occurrence for select_text.
	Index *int `json:"index,omitzero"`
}

type plainAction Action

// wireAction is an Action whose value may be a boolean, or an empty text.
type wireAction struct {
	*plainAction
	Value any `json:"value,omitzero"`
}

// MarshalJSON writes the value of a check as a boolean.
func (a Action) MarshalJSON() ([]byte, error) {
	wire := wireAction{plainAction: (*plainAction)(&a)}
	if a.Op == "check" && (a.Value == "true" || a.Value == "false") {
		wire.Value = a.Value == "true"
	} else if a.sets() || a.Op == "replace" || a.Value != "" {
		wire.Value = a.Value
	}
	return marshal(wire)
}

// UnmarshalJSON reads a value that is a text or a boolean.
func (a *Action) UnmarshalJSON(data []byte) error {
	wire := wireAction{plainAction: (*plainAction)(a)}
	err := json.Unmarshal(data, &wire)
	switch value := wire.Value.(type) {
	case string:
		a.Value = value
	case bool:
		a.Value = strconv.FormatBool(value)
	}
	return err
}

// sets reports whether the action gives a field a value.
func (a Action) sets() bool { return a.Op == "fill" || a.Op == "select" || a.Op == "check" }

// Assertion is something that must hold after the actions.
type Assertion struct {
	// Kind is textPresent, urlMatches, elementExists, httpResponse, responseBodyIncludes,
	// noErrors, judgeScore, hasAction or numericDeltaFromEnv.
	Kind          string   `json:"kind"`
	Value         string   `json:"value,omitzero"`
	Pattern       string   `json:"pattern,omitzero"`
	Target        Element  `json:"target,omitzero"`
	URL           string   `json:"url,omitzero"`
	Status        int      `json:"status,omitzero"`
	DurationUnder float64  `json:"durationUnder,omitzero"` // milliseconds
	ID            string   `json:"id,omitzero"`
	Key           string   `json:"key,omitzero"`
	Scorer        string   `json:"scorer,omitzero"`
	Expected      string   `json:"expected,omitzero"`
	Threshold     *float64 `json:"threshold,omitzero"`
	JudgeModel    string   `json:"judgeModel,omitzero"`
}

// Repeat says how often a spec may be tried until it passes.
type Repeat struct {
	MaxIterations int    `json:"maxIterations,omitzero"`
	StopOnFailure *bool  `json:"stopOnFailure,omitzero"`
	Budget        Budget `json:"budget,omitzero"`
}

// Budget bounds all the iterations together. Zero is no bound.
type Budget struct {
	TimeMS int `json:"timeMs,omitzero"`
	Tokens int `json:"tokens,omitzero"`
}

// Provenance says who wrote a spec.
type Provenance struct {
	SynthesizedAt string      `json:"synthesizedAt,omitzero"`
	Synthesizer   Synthesizer `json:"synthesizer,omitzero"`
	Author        Author      `json:"author,omitzero"`
}

// Synthesizer is the program that wrote a spec.
type Synthesizer struct {
	Name       string `json:"name,omitzero"`
	Model      string `json:"model,omitzero"`
	PromptHash string `json:"promptHash,omitzero"`
}

// Author is the person who wrote a spec.
type Author struct {
	Name  string `json:"name,omitzero"`
	Email string `json:"email,omitzero"`
}

// describe names a step in a message.
func (a Action) describe() string {
	switch {
	case a.Op == "key":
		return "the key " + a.Value
	case a.Target.Role == "":
		return a.Op
	}
	return a.Op + " on " + a.Target.String()
}
