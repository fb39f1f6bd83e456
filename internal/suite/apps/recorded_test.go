//go:build linux

package apps

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// record returns the spec of what do does.
func (a *agent) record(do func()) json.RawMessage {
	a.t.Helper()
	a.do("record", args{"action": "start"})
	do()
	recording := decode[struct {
		Spec  json.RawMessage
		Notes []string
	}](a.t, a.do("record", args{"action": "stop"}))
	for _, note := range recording.Notes {
		if strings.Contains(note, "left out") {
			a.t.Fatal(note)
		}
	}
	return recording.Spec
}

// runCold runs a spec in a new tab. Its required arguments take the values in their order, and then its one choice.
func (a *agent) runCold(spec json.RawMessage, values ...any) {
	a.t.Helper()
	schema := decode[struct {
		InputSchema struct {
			Required   []string
			Properties args
		}
	}](a.t, string(spec)).InputSchema
	keys := schema.Required
	for key := range schema.Properties {
		if !slices.Contains(schema.Required, key) && len(keys) < len(values) {
			keys = append(keys, key)
		}
	}
	if len(keys) != len(values) {
		a.t.Fatalf("the spec takes %q: %s", keys, spec)
	}
	given := args{}
	for i, key := range keys {
		given[key] = values[i]
	}
	a.close()
	a.tab = a.client.Open(a.t, "about:blank")
	evidence := a.do("run", args{"spec": spec, "args": given, "confirm": true, "patience_ms": 30_000, "timeout_ms": 55_000})
	if !strings.Contains(evidence, `"status":"pass"`) {
		a.t.Fatalf("%s\nof %s", evidence, spec)
	}
}

func TestRecordedGitea(t *testing.T) {
	g := startGitea(t)
	g.seed(t)
	var signIn json.RawMessage
	g.runJobs(t, job{path: "/user/login", do: func(t *testing.T, a *agent) { signIn = a.record(func() { g.signIn(t, a) }) }},
		job{"issue", "/" + user + "/shop/issues/new", func(t *testing.T, a *agent) {
			spec := a.record(func() {
				a.do("fill", args{"name": "Title", "text": "The till is slow"})
				a.do("click", args{"name": "Labels"})
				a.do("click", args{"name": "bug"})
				a.do("click", args{"name": "Title"})
				a.do("upload", args{"name": "Drop files or click here to upload.", "files": []string{writeFile(t, "till.txt", "12 seconds")}})
				a.await("Copy link")
				a.click("button", "Create Issue")
				a.await("opened")
			})
			a.runCold(spec, "The door sticks", writeFile(t, "door.txt", "oak"), "docs")
			want := decode[giteaIssue](t, `{"title": "The door sticks", "labels": [{"name": "docs"}], "assets": [{"name": "door.txt", "size": 3}]}`)
			judge(t, "the issue", want, func() giteaIssue {
				return decode[[]giteaIssue](t, g.api(t, http.MethodGet, giteaShop+"/issues", nil))[0]
			})
		}},
		job{"signin", "/", func(t *testing.T, a *agent) {
			a.runCold(signIn, user, password) // done already
			a.do("send", args{"url": "/user/logout", "form": args{}, "confirm": true})
			a.runCold(signIn, "sam", password)
			a.do("navigate", args{"url": g.url + "/user/settings"})
			same(t, "who is signed in", "sam", a.value(a.ref(`textbox "Username`)))
		}},
	)
}

func TestRecordedWordPress(t *testing.T) {
	w := startWordPress(t)
	w.runJobs(t, job{path: "/wp-login.php", do: w.signIn},
		job{"send", "/wp-admin/post-new.php", func(t *testing.T, a *agent) {
			a.ref(`textbox "Add title"`)
			post := args{"title": "By request", "content": "<p>Hello</p>", "status": "publish"}
			a.do("send", args{"url": "/?rest_route=/wp/v2/posts", "json": post, "confirm": true, "path": "/id"})
			same(t, "the post", "<p>Hello</p>", w.blocks(t, "By request"))
		}},
		job{"post", "/wp-admin/post-new.php", func(t *testing.T, a *agent) {
			title := a.ref(`textbox "Add title"`)
			spec := a.record(func() {
				a.do("fill", args{"ref": title, "text": "Spring sale"})
				for _, text := range []string{"All is half price.", "Come early."} {
					a.do("key", args{"key": "Enter"})
					a.do("fill", args{"ref": a.ref(`\w+ "Empty block`), "text": text})
				}
				a.click("button", "Publish")
				a.do("click", args{"role": "button", "name": "Publish", "near": "Cancel"})
				a.await("is now live")
			})
			a.runCold(spec, "Autumn sale", "Paper is cheap.", "Ink is not.")
			judge(t, "the post", "<p>Paper is cheap.</p><p>Ink is not.</p>", func() string { return w.blocks(t, "Autumn sale") })
		}},
	)
}

func TestRecordedJupyterLab(t *testing.T) {
	j := startJupyterLab(t)
	j.runJobs(t, job{path: "/login", do: j.signIn},
		job{"cell", "/lab/tree/report.ipynb?reset", func(t *testing.T, a *agent) {
			a.await("| Idle")
			cell := a.ref(`feed "Cells"(?s:.*?)\[(\d+)\] textbox`)
			spec := a.record(func() {
				a.do("fill", args{"ref": cell, "text": `print("total", 6 * 7)`})
				a.do("key", args{"key": "Control+Enter"})
				a.await("total 42")
				a.do("key", args{"key": "Control+s"})
			})
			a.runCold(spec, `print("total", 9 * 9)`)
			judge(t, "the saved cell", true, func() bool { return strings.Contains(j.read(t, "work/report.ipynb"), "9 * 9") })
		}},
	)
}

func TestRecordedCodeServer(t *testing.T) {
	c := startCodeServer(t)
	c.runJobs(t, job{path: "/login", do: c.signIn},
		job{"replace", "/?folder=" + c.dir + "/replace", func(t *testing.T, a *agent) {
			a.await("order-001.txt")
			spec := a.record(func() {
				a.click("treeitem", "app.py")
				a.do("key", args{"key": "Control+Shift+h"})
				a.do("fill", args{"name": "Search: Type Search Term and press Enter to search", "text": "Northwind"})
				a.do("fill", args{"name": "Replace: Type replace term and press Enter to preview", "text": "Contoso"})
				a.await("120 results in 120 files")
				a.click("button", "Replace All (Ctrl+Alt+Enter)")
				a.click("button", "Replace")
				a.await("Replaced 120 occurrences")
			})
			a.runCold(spec, "Contoso", "Fabrikam")
			judge(t, "the files", codeServerFiles("Fabrikam"), func() map[string]string { return c.files(t, "replace") })
		}},
	)
}
