// Package web has the commands that read the web: markdown, fetch and search.
//
// They are apart from [command.Core] so that a host without them links no HTML
// parser and no PDF reader. The work is done by [markdown], [fetch] and [search], which Go programs
// can use alone.
package web

import (
	"cmp"
	"context"
	"fmt"
	"weak"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/httpapi/web/fetch"
	"github.com/espai/espai/httpapi/web/search"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
	"github.com/espai/espai/snapshot/markdown"
	"github.com/espai/espai/snapshot/pdf"
)

// Options supply the clients. Each function is called for every command, so that
// changed settings take effect, and its error refuses that command. Nil means the zero client.
type Options struct {
	Fetch  func() (*fetch.Client, error)
	Search func() (*search.Client, error)
}

type markdownArgs struct {
	command.PartArgs
	Whole bool `json:"whole,omitzero"  jsonschema:"keep the menus and all else around an article"`
	command.Budget
}

type fetchArgs struct {
	URL    string `json:"url"             jsonschema:"http or https"`
	Format string `json:"format,omitzero" jsonschema:"one of markdown|html: how a web page is given"`
	Whole  bool   `json:"whole,omitzero"  jsonschema:"keep the menus and all else around an article"`
	command.Budget
}

type searchArgs struct {
	Query      string          `json:"query"`
	Provider   search.Provider `json:"provider,omitzero"    jsonschema:"one of auto|native|brave|duckduckgo: native is OpenAI's, and costs money"`
	MaxResults int             `json:"max_results,omitzero" jsonschema:"10 by default, at most 50"`
	command.Budget
}

func (a searchArgs) Validate() error {
	if a.MaxResults > search.MaxResults {
		return fault.BadRequest.Errorf("max_results must be from 1 to %d", search.MaxResults)
	}
	return nil
}

type rows struct {
	Options
	held held
}

// Commands returns the rows markdown, fetch and search. options may be nil.
func Commands(options *Options) command.Table {
	const readsOn = "With the same arguments, from continues the text of the last call, and reads nothing again."
	r := &rows{Options: *cmp.Or(options, &Options{})}
	return command.Table{
		command.OnTab(command.Spec{
			Name: "markdown", Group: "Read", ReadOnly: true, Example: "-",
			Summary: "The article as Markdown, without the site around it. Takes within, max and from.",
			Help:    "A page that is no article is given whole. HTML of over 5 MB is refused: use within. " + readsOn,
		}, r.markdown),

		command.OnBrowser(command.Spec{
			Name: "fetch", Group: "Without a tab", Route: "POST /fetch", ReadOnly: true, Example: `{"url":"…"}`,
			Summary: "A URL as Markdown, with no scripts run and none of the user's cookies. Also text, JSON and PDFs.",
			Help: "The first line is the status, the type and the final URL; an HTTP error page is a success with its status. " +
				"Other types are refused, as are bodies over 5 MB (a PDF: 64 MiB), link-local and cloud metadata addresses, and redirects from a public address to a private one. " + readsOn,
		}, r.fetch),

		command.OnBrowser(command.Spec{
			Name: "search", Group: "Without a tab", Route: "POST /search", ReadOnly: true, Example: `{"query":"…"}`,
			Summary: "Searches the web: titles, URLs and snippets.",
			Help: "auto asks the providers that are set up until one has results, and says why the others did not answer. " +
				"A named provider has no fallback. " + readsOn,
		}, r.search),
	}
}

func (r *rows) markdown(ctx context.Context, tab *browser.Tab, a markdownArgs) (string, error) {
	type key struct {
		tab     weak.Pointer[browser.Tab] // or a text would keep a closed tab's logs
		options markdown.Options
	}
	within, err := a.Resolve(ctx, tab)
	if err != nil {
		return "", err
	}
	options := markdown.Options{Within: int(within), Whole: a.Whole}
	return r.held.part(key{weak.Make(tab), options}, a.Budget, func() (string, error) {
		doc, err := browser.Read(ctx, tab, func(ctx context.Context, page *snapshot.Page) (*markdown.Document, error) {
			return markdown.FromPage(ctx, page, &options)
		})
		if err != nil {
			return "", err
		}
		return described(doc, "whole=1", "the page shows no text; snapshot lists its controls"), nil
	})
}

func (r *rows) fetch(ctx context.Context, _ *browser.Browser, a fetchArgs) (string, error) {
	client, err := supplied(r.Fetch)
	if err != nil {
		return "", err
	}
	if client = new(*client); client.ReadPDF == nil {
		client.ReadPDF = pdf.Pages
	}
	key := fetchArgs{URL: a.URL, Format: cmp.Or(a.Format, "markdown"), Whole: a.Whole}
	return r.held.part(key, a.Budget, func() (string, error) {
		response, err := client.Get(ctx, a.URL)
		if err != nil {
			return "", err
		}
		text := response.Body
		if response.IsHTML() && key.Format == "markdown" {
			doc, err := markdown.FromHTML(ctx, text, response.URL, &markdown.Options{Whole: a.Whole})
			if err != nil {
				return "", err
			}
			text = described(doc, `"whole":true`, "the page has no text until its scripts have run; open it in a tab")
		}
		return fmt.Sprintf("%d %s %s\n\n%s", response.Status, response.Type, budget.Clip(response.URL, 4000), text), nil
	})
}

func (r *rows) search(ctx context.Context, _ *browser.Browser, a searchArgs) (string, error) {
	client, err := supplied(r.Search)
	if err != nil {
		return "", err
	}
	query := search.Query{Text: a.Query, Provider: a.Provider, MaxResults: a.MaxResults}
	return r.held.part(query, a.Budget, func() (string, error) {
		answer, err := client.Search(ctx, query)
		if err != nil {
			return "", err
		}
		return answer.String(), nil
	})
}

// described adds a last line where a document is not all that its reader may expect.
func described(doc *markdown.Document, wholeArg, ifBlank string) string {
	switch {
	case doc.Article:
		return doc.Text + "\n… the main content only: " + wholeArg + " gives the whole page\n"
	case doc.Blank:
		return doc.Text + "… " + ifBlank + "\n"
	}
	return doc.Text
}

func supplied[T any](supply func() (*T, error)) (*T, error) {
	if supply == nil {
		return new(T), nil
	}
	return supply()
}
