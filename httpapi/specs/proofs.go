package specs

import (
	"context"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/httpapi/command"
)

// useArgs are what both run and heal take besides a spec.
type useArgs struct {
	Args       map[string]any       `json:"args,omitzero"        jsonschema:"as the spec's inputSchema describes them"`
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

func (r *rows) optionsOf(a useArgs) (*proof.Options, error) {
	options, err := r.RunOptions()
	options.Args, options.Allow, options.Here, options.Patience = a.Args, a.Allow, a.Here, a.PatienceMS.Duration()
	return options, err
}

func (r *rows) proofRows() command.Table {
	return command.Table{
		command.OnTab(command.Spec{
			Name: "run", Group: group, Example: `{"spec":{},"args":{},"confirm":false}`,
			Summary: "Runs a spec from scout or record, and answers with evidence: status is pass, fail or inconclusive.",
			Help: "The tab goes to the spec's target, unless it is there. A submit, or a click on a name such as Delete, Pay or Send, " +
				"is a high risk and needs confirm. An error reply means that nothing was done; a run that fails is a 200. " +
				"If the site has changed, call heal.",
		}, r.run),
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
