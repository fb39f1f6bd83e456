package specs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/browser/proof/directory"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
)

// DirectoryOptions say where specs and API maps are kept.
type DirectoryOptions struct {
	// Local is the tier of a call that names no repository. Nil means that every call must.
	Local func() (directory.Local, error)
	// Hosted is the shared tier. Nil, or a nil result, is none.
	Hosted func() (*directory.Hosted, error)
}

type tierArgs struct {
	Repository string `json:"repository,omitzero" jsonschema:"the absolute path of a repository, to use its .unsurf/directory in place of the host's own"`
}

type saveArgs struct {
	Entry map[string]any `json:"entry" jsonschema:"a spec, an API map, or an entry that directory_get or lookup gave"`
	tierArgs
}

type listArgs struct {
	Domain string `json:"domain,omitzero" jsonschema:"such as example.com; all by default"`
	Hosted bool   `json:"hosted,omitzero" jsonschema:"read the hosted tier, and not the local one"`
	tierArgs
}

type pageArgs struct {
	listArgs
	Since int `json:"since,omitzero" jsonschema:"how many to skip"`
	Limit int `json:"limit,omitzero" jsonschema:"50 by default"`
}

type getArgs struct {
	Name string `json:"name" jsonschema:"an entry's id, or its name if no other has it"`
	listArgs
}

type namedArgs struct {
	Name string `json:"name" jsonschema:"a local entry's id, or its name if no other has it"`
	tierArgs
}

type lookupArgs struct {
	Kind directory.Kind `json:"kind,omitzero" jsonschema:"one of spec|api: specs for the page, or the map of its site's API"`
	Max  *int           `json:"max,omitzero"  jsonschema:"the reply's budget in bytes: 16000 by default, and 0 for none"`
	tierArgs
}

type runStoredArgs struct {
	namedArgs
	Tab     browser.TabID `json:"tab,omitzero"     jsonschema:"where to run; by default a new tab in the background, which stays open"`
	Confirm bool          `json:"confirm,omitzero" jsonschema:"lets a high-risk spec run, once; give it only if the user wants that done"`
	useArgs
}

type stored struct {
	ID       string `json:"id"`
	Replaced bool   `json:"replaced"`
	Dir      string `json:"dir,omitzero"`
}

type listed struct {
	Items []directory.Summary `json:"items"`
	More  int                 `json:"more"`
	Notes []string            `json:"notes,omitempty"`
}

type ranStored struct {
	Tab             browser.TabID `json:"tab"`
	*proof.Evidence `json:",inline"`
}

func (r *rows) directoryRows() command.Table {
	return command.Table{
		command.OnTab(command.Spec{
			Name: "lookup", Group: group, ReadOnly: true, Example: "-",
			Summary: "Specs for this page: those that are saved, else a hosted directory's, else freshly scouted. kind=api gives the site's API map.",
			Help: "source says which. It stores nothing: directory_save does. A hosted entry is a stranger's, so read it before you confirm a run. " +
				"stale lists saved specs whose page has changed, which may still run, or heal. A hosted directory is told only the domain.",
		}, r.lookup),
		command.OnBrowser(command.Spec{
			Name: "directory_save", Group: group,
			Summary: "Keeps a spec or an API map in the local directory. It publishes nothing.",
			Help:    "It replaces the spec of the same name and URL, or the map of the same site.",
		}, r.save),
		command.OnBrowser(command.Spec{
			Name: "directory_list", Group: group, ReadOnly: true, Summary: "Lists the directory's specs and API maps.",
		}, r.list),
		command.OnBrowser(command.Spec{
			Name: "directory_get", Group: group, ReadOnly: true, Summary: "One entry of the directory, with its spec or its API map.",
		}, r.get),
		command.OnBrowser(command.Spec{
			Name: "directory_run", Group: group, Summary: "Runs a saved spec by name, as run does.",
			Help: "The evidence comes with the id of the tab. A high-risk spec needs confirm.",
		}, r.runStored),
		command.OnBrowser(command.Spec{
			Name: "directory_publish", Group: group,
			Summary: "Sends a saved entry to the hosted directory, where others can read it. Do it only if the user asks.",
			Help:    "It needs url and token under [directory] in the settings. A spec that plainly holds a password or a token is refused.",
		}, r.publish),
	}
}

func (r *rows) local(a tierArgs) (directory.Local, error) {
	switch {
	case filepath.IsAbs(a.Repository):
		return directory.InRepository(a.Repository)
	case a.Repository != "" || r.Directory.Local == nil:
		return directory.Local{}, fault.BadRequest.Errorf(`give "repository" as an absolute path`)
	}
	return r.Directory.Local()
}

// hosted returns nil if there is none, unless one is needed.
func (r *rows) hosted(needed bool) (hosted *directory.Hosted, err error) {
	if r.Directory.Hosted != nil {
		hosted, err = r.Directory.Hosted()
	}
	if err == nil && hosted == nil && needed {
		err = fault.BadValue.Errorf("there is no hosted directory: set url under [directory] in the settings")
	}
	return hosted, err
}

func (r *rows) listing(ctx context.Context, a listArgs) (*directory.Listing, error) {
	if a.Hosted {
		hosted, err := r.hosted(true)
		if err != nil {
			return nil, err
		}
		return hosted.List(ctx, a.Domain)
	}
	local, err := r.local(a.tierArgs)
	if err != nil {
		return nil, err
	}
	return local.List(ctx, a.Domain)
}

func (r *rows) save(_ context.Context, b *browser.Browser, a saveArgs) (*stored, error) {
	local, err := r.local(a.tierArgs)
	if err == nil && a.Repository != "" {
		err = b.CheckFile(a.Repository)
	}
	if err != nil {
		return nil, err
	}
	data, _ := json.Marshal(a.Entry) // it came from JSON
	entry, err := directory.Parse(data)
	if err != nil {
		return nil, err
	}
	replaced, err := local.Save(entry)
	return &stored{entry.ID, replaced, local.Dir}, err
}

func (r *rows) list(ctx context.Context, _ *browser.Browser, a pageArgs) (*listed, error) {
	listing, err := r.listing(ctx, a.listArgs)
	if err != nil {
		return nil, err
	}
	rest := listing.Entries[min(a.Since, len(listing.Entries)):]
	result := &listed{Items: []directory.Summary{}, Notes: listing.Notes}
	for _, e := range rest[:min(cmp.Or(a.Limit, 50), len(rest))] {
		result.Items = append(result.Items, e.Summary)
	}
	if result.More = len(rest) - len(result.Items); result.More > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("since=%d gets the next ones", a.Since+len(result.Items)))
	}
	return result, nil
}

func (r *rows) get(ctx context.Context, _ *browser.Browser, a getArgs) (*directory.Entry, error) {
	listing, err := r.listing(ctx, a.listArgs)
	if err != nil {
		return nil, err
	}
	return listing.Find(a.Name)
}

func (r *rows) saved(ctx context.Context, a namedArgs) (*directory.Entry, error) {
	return r.get(ctx, nil, getArgs{a.Name, listArgs{tierArgs: a.tierArgs}})
}

func (r *rows) publish(ctx context.Context, _ *browser.Browser, a namedArgs) (*stored, error) {
	hosted, err := r.hosted(true)
	if err != nil {
		return nil, err
	}
	entry, err := r.saved(ctx, a)
	if err != nil {
		return nil, err
	}
	replaced, err := hosted.Publish(ctx, entry)
	return &stored{ID: entry.ID, Replaced: replaced}, err
}

func (r *rows) runStored(ctx context.Context, b *browser.Browser, a runStoredArgs) (*ranStored, error) {
	entry, err := r.saved(ctx, a.namedArgs)
	if err != nil {
		return nil, err
	} else if entry.Spec == nil {
		return nil, fault.BadValue.Errorf("%s is an API map: replay calls its operations", entry.ID)
	}
	options, err := r.optionsOf(a.useArgs)
	if options.Confirm = a.Confirm; err == nil {
		err = proof.Check(entry.Spec, options) // so that a refusal leaves no tab
	}
	var tab *browser.Tab
	if err == nil && a.Tab != 0 {
		tab, err = b.Tab(ctx, a.Tab)
	} else if err == nil {
		tab, err = b.Open(ctx, "about:blank")
	}
	if err != nil {
		return nil, err
	}
	evidence, err := proof.Run(ctx, tab, entry.Spec, options)
	return &ranStored{tab.ID(), evidence}, err
}

func (r *rows) lookup(ctx context.Context, tab *browser.Tab, a lookupArgs) (*directory.Found, error) {
	local, err := r.local(a.tierArgs)
	if err != nil {
		return nil, err
	}
	hosted, mistake := r.hosted(false)
	found, err := directory.Directory{Local: local, Hosted: hosted}.LookupTab(ctx, tab, a.Kind)
	if err != nil {
		return nil, err
	}
	if mistake != nil {
		found.Notes = append(found.Notes, mistake.Error())
	}
	room, cut := *cmp.Or(a.Max, new(budget.Default)), 0
	for _, e := range found.Entries {
		data, _ := e.MarshalJSON() // it has been validated
		if room -= len(data); room < 0 && (a.Max == nil || *a.Max > 0) {
			e.Spec, e.API, e.Description, cut = nil, nil, "", cut+1
		}
	}
	if cut > 0 {
		found.Notes = append(found.Notes, fmt.Sprintf("the last %d entries are over the budget, and only named: max=0 gives all", cut))
	}
	return found, nil
}
