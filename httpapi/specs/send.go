package specs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"path/filepath"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/jsonpart"
	"github.com/espai/espai/internal/secret"
	"github.com/espai/espai/netcap/apimap"
)

type sendArgs struct {
	URL     string            `json:"url"              jsonschema:"a path, or an address on the tab's site"`
	Method  string            `json:"method,omitzero"  jsonschema:"GET by default or, with a body, POST"`
	JSON    any               `json:"json,omitzero"    jsonschema:"a body to send as JSON"`
	Form    map[string]any    `json:"form,omitzero"    jsonschema:"fields to send as a form"`
	Body    string            `json:"body,omitzero"    jsonschema:"a body to send as it is"`
	Headers map[string]string `json:"headers,omitzero" jsonschema:"more headers, or others in place of borrowed ones"`
	Confirm bool              `json:"confirm,omitzero" jsonschema:"lets a request that writes be sent, once; give it only if the user wants that done"`
	Path    string            `json:"path,omitzero"    jsonschema:"a JSON Pointer to the part of the answer to give, such as /items/0"`
	Shape   bool              `json:"shape,omitzero"   jsonschema:"give the structure of a JSON answer, in place of its values"`
	Max     *int              `json:"max,omitzero"     jsonschema:"the most bytes of the answer: 16000 by default, and 0 for all"`
	command.SaveArgs
}

func (a sendArgs) Validate() error {
	request := a.request()
	if a.Save != "" {
		request.Into = io.Discard
	}
	return cmp.Or(apimap.CheckNumbers(a.JSON), request.Validate())
}

func (a sendArgs) request() apimap.Request {
	request := apimap.Request{
		Method: a.Method, URL: a.URL, Form: a.Form, Body: a.Body, Headers: a.Headers, Confirm: a.Confirm,
		Path: a.Path, Shape: a.Shape, Max: *cmp.Or(a.Max, new(budget.Default)),
	}
	if a.JSON != nil {
		request.JSON, _ = json.Marshal(a.JSON) // it came from JSON
	}
	return request
}

type sent struct {
	*apimap.Reply `json:",inline"`
	browser.Saved `json:",inline"`
}

func sendRow() *command.Command {
	return command.OnTab(command.Spec{
		Name: "send", Group: group,
		Summary: "Makes any request to the tab's site as the user, or with save downloads it. One that writes needs confirm.",
		Help: `For example {"method":"POST","url":"/api/notes","json":{"title":"Hello"},"confirm":true}. Cookies go as usual, and the tokens ` +
			"that the page has sent since it loaded are borrowed. Any answer is a 200: ok says whether it was a success, and only a success is saved.",
	}, send)
}

var errNoSuccess = errors.New("the site did not answer with the file")

func send(ctx context.Context, tab *browser.Tab, a sendArgs) (result sent, err error) {
	request := a.request()
	if a.Save == "" {
		result.Reply, err = apimap.Send(ctx, tab, request)
		if err == nil && a.Path != "" && result.Body != nil && !secret.Revealed(ctx) {
			result.Body = jsonpart.Masked(result.Body, a.Path)
		}
		return result, err
	}
	request.Expect = mime.TypeByExtension(filepath.Ext(a.Save))
	result.Saved, err = tab.Browser().SaveUnaltered(a.To(), func(file io.Writer) (err error) {
		request.Into = file
		if result.Reply, err = apimap.Send(ctx, tab, request); err == nil && !result.OK {
			return errNoSuccess
		}
		return err
	})
	if errors.Is(err, errNoSuccess) {
		result.Note, err = result.Note+"; nothing was saved", nil
	}
	return result, err
}
