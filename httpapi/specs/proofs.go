package specs

import (
	"context"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/fault"
)

// useArgs are what both run and heal take besides a spec.
type useArgs struct {
	Args       map[string]any       `json:"args,omitzero"        jsonschema:"as the spec's inputSchema, or the operation, describes them"`
	Allow      command.Strings      `json:"allow,omitzero"       jsonschema:"origins that the spec may use besides its target's"`
	Here       bool                 `json:"here,omitzero"        jsonschema:"start on the page that the tab shows, and not at the spec's target"`
	PatienceMS command.Milliseconds `json:"patience_ms,omitzero" jsonschema:"how long an element, or the assertions, may take to appear; 5000 by default"`
}

type runArgs struct {
	Spec    map[string]any `json:"spec"             jsonschema:"a proof-spec v0, as scout and record write them"`
	Confirm bool           `json:"confirm,omitzero" jsonschema:"lets a high-risk spec run, once; give it only if the user wants that done"`
	useArgs
}

func (a runArgs) Validate() error {
	_, err := proof.FromValue(a.Spec)
	return err
}

type scoutArgs struct {
	Task    string `json:"task,omitzero"    jsonschema:"have the model of the settings write one spec that does this; it should hold no password"`
	Traffic bool   `json:"traffic,omitzero" jsonschema:"list the operations in the tab's requests, for replay, in place of its page"`
	Filter  string `json:"filter,omitzero"  jsonschema:"with traffic: a part of the URL"`
	Since   int    `json:"since,omitzero"   jsonschema:"with traffic: only requests with a higher id"`
	Full    bool   `json:"full,omitzero" jsonschema:"with traffic: the whole OpenAPI map, in place of a line for each operation"`
	Max     *int   `json:"max,omitzero" jsonschema:"with traffic: the budget of those lines in bytes: 16000 by default, and 0 for none"`
}

func (a scoutArgs) Validate() error {
	if a.Traffic && a.Task != "" || !a.Traffic && (a.Filter != "" || a.Since != 0 || a.Full || a.Max != nil) {
		return fault.BadRequest.Errorf("task is for a page, and filter, since, full and max go with traffic")
	}
	return nil
}

type healArgs struct {
	Spec      map[string]any `json:"spec,omitzero"      jsonschema:"the spec that failed"`
	From      int            `json:"from,omitzero"      jsonschema:"the N of the act[N] that failed, to go on from the page where the run stopped and do no step twice"`
	Operation string         `json:"operation,omitzero" jsonschema:"in place of a spec: the API operation that failed, as replay names it"`
	Map       map[string]any `json:"map,omitzero"       jsonschema:"with operation: its API map; by default the one saved for the tab's site"`
	useArgs
	tierArgs
}

func (a healArgs) Validate() (err error) {
	switch {
	case (a.Spec == nil) == (a.Operation == ""):
		return fault.BadRequest.Errorf(`give either "spec" or "operation"`)
	case a.Spec != nil && (a.Map != nil || a.Repository != ""), a.Spec == nil && (a.From != 0 || a.Here || a.Allow != nil):
		return fault.BadRequest.Errorf("map and repository go with operation, and from, here and allow with spec")
	case a.Spec != nil:
		_, err = proof.FromValue(a.Spec)
	}
	return err
}

func (r *rows) optionsOf(a useArgs) (*proof.Options, error) {
	options, err := r.RunOptions()
	options.Args, options.Allow, options.Here, options.Patience = a.Args, a.Allow, a.Here, a.PatienceMS.Duration()
	return options, err
}

func (r *rows) proofRows() command.Table {
	return command.Table{
		command.OnTab(command.Spec{
			Name: "run", Group: group, Navigates: true, Example: `{"spec":{},"args":{},"confirm":false}`,
			Summary: "Runs a spec from scout or record, and answers with evidence: status is pass, fail or inconclusive. One that may pay, delete or publish needs confirm.",
			Help: "The tab goes to the spec's target, unless it is there. A submit, or a click on a name such as Delete, Pay, Send or Publish in any language, " +
				"is a high risk and needs confirm. An error reply means that nothing was done; a run that fails is a 200. " +
				"If the site has changed, call heal.",
		}, r.run),

		command.OnTab(command.Spec{
			Name: "scout", Group: group, Example: "{}",
			Summary: "Specs for the page's forms and buttons; with traffic, the operations of its API.",
			Help:    "It changes nothing. specs has the largest form first, and at most 20. A scouted spec only acts: record writes one that asserts too.",
		}, r.scout),

		new(recordings).row(),

		command.OnTab(command.Spec{
			Name: "heal", Group: group, Navigates: true,
			Summary: "Mends a spec, or an API operation, that fails because the site changed, and says what changed and why.",
			Help: "It stores nothing: run the spec in its reply. It chooses between no look-alikes, lowers no risk and changes no assertion. " +
				"To reach a later page it does the steps before it, with args, but never one of high risk: use from to go on behind such a step.",
		}, r.heal),
	}
}

func (r *rows) run(ctx context.Context, tab *browser.Tab, a runArgs) (*proof.Evidence, error) {
	spec, _ := proof.FromValue(a.Spec) // validated
	options, err := r.optionsOf(a.useArgs)
	if err != nil {
		return nil, err
	}
	options.Confirm = a.Confirm
	return proof.Run(ctx, tab, spec, options)
}

func (r *rows) scout(ctx context.Context, tab *browser.Tab, a scoutArgs) (_ any, err error) {
	if a.Traffic {
		return scoutTraffic(ctx, tab, a)
	}
	options := &proof.ScoutOptions{Task: a.Task}
	if a.Task != "" && r.Model != nil {
		if options.Model, err = r.Model(); err != nil {
			return nil, err
		}
	}
	return proof.Scout(ctx, tab, options)
}

func (r *rows) heal(ctx context.Context, tab *browser.Tab, a healArgs) (any, error) {
	if a.Spec == nil {
		return r.healOperation(ctx, tab, a)
	}
	spec, _ := proof.FromValue(a.Spec) // validated
	options, err := r.optionsOf(a.useArgs)
	if err != nil {
		return nil, err
	}
	return proof.Heal(ctx, tab, spec, &proof.HealOptions{Options: *options, From: a.From})
}
