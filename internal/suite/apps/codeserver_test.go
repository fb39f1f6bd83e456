//go:build linux

package apps

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/must"
)

func TestCodeServer(t *testing.T) {
	c := startCodeServer(t)
	c.runJobs(t, job{path: "/login", do: c.signIn},
		job{"list", "/?folder=" + c.dir + "/list", c.listFiles},
		job{"replace", "/?folder=" + c.dir + "/replace", c.editAndReplace},
		job{"copy", "/?folder=" + c.dir + "/copy", c.copyPath},
	)
}

type codeServer struct{ *server }

const codeServerSettings = `{"workbench.startupEditor": "none", "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true, "files.autoSave": "off", "telemetry.telemetryLevel": "off"}`

// codeServerFiles returns the 121 files of a project, of which 120 name a supplier.
func codeServerFiles(supplier string) map[string]string {
	files := map[string]string{"app.py": longSource()}
	for i := range 120 {
		files[fmt.Sprintf("order-%03d.txt", i+1)] = fmt.Sprintf("Order %d\nSupplier: %s\n", i+1, supplier)
	}
	return files
}

func startCodeServer(t *testing.T) codeServer {
	bin := fromConda(t, "code-server=4.114")
	c := codeServer{newServer(t, bin, "PASSWORD="+password, "EXTENSIONS_GALLERY={}")}
	c.write(t, "data/User/settings.json", codeServerSettings)
	// A folder for each job, since the application restores a folder's views.
	for _, folder := range []string{"list", "replace", "copy"} {
		for name, content := range codeServerFiles("Northwind") {
			c.write(t, folder+"/"+name, content)
		}
	}
	c.start(t, c.answers, bin+"/code-server", "--bind-addr", "127.0.0.1:"+c.port, "--user-data-dir", c.dir+"/data",
		"--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy")
	return c
}

func (codeServer) signIn(_ *testing.T, a *agent) {
	a.do("fill", args{"name": "Password", "text": password})
	a.click("button", "Submit")
	a.await("Show All Commands")
}

// files returns what a folder holds now.
func (c codeServer) files(t *testing.T, folder string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(c.dir + "/" + folder)
	must.Do(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		files[entry.Name()] = c.read(t, folder+"/"+entry.Name())
	}
	return files
}

func (c codeServer) listFiles(t *testing.T, a *agent) {
	a.await("order-001.txt")
	reply := a.do("collect", args{"role": "treeitem", "within": a.ref(`tree "Files Explorer"`), "max": 500, "timeout_ms": 50_000})
	var got []string
	for _, row := range decode[struct{ Items []struct{ Text string } }](t, reply).Items {
		got = append(got, row.Text)
	}
	same(t, "the files", slices.Sorted(maps.Keys(c.files(t, "list"))), got)
}

func (c codeServer) editAndReplace(t *testing.T, a *agent) {
	const old, changed = "        return count * 150\n", "        discount = 5\n        return count * 150 - discount\n"
	a.await("order-001.txt")
	a.click("treeitem", "app.py")
	editor := a.ref(`textbox "app\.py`)
	same(t, "the editor's value", longSource(), a.value(editor))
	a.do("fill", args{"ref": editor, "replace": old, "text": changed})
	a.do("key", args{"key": "Control+s"})

	a.do("key", args{"key": "Control+Shift+h"})
	a.do("type", args{"name": "Search: Type Search Term and press Enter to search", "text": "Northwind", "submit": true})
	a.do("fill", args{"name": "Replace: Type replace term and press Enter to preview", "text": "Contoso"})
	a.await("120 results in 120 files")
	a.click("button", "Replace All (Ctrl+Alt+Enter)")
	a.click("button", "Replace")
	a.await("Replaced 120 occurrences")

	want := codeServerFiles("Contoso")
	want["app.py"] = strings.Replace(longSource(), old, changed, 1)
	judge(t, "the files", want, func() map[string]string { return c.files(t, "replace") })
}

func (c codeServer) copyPath(t *testing.T, a *agent) {
	a.await("order-003.txt")
	a.do("click", args{"role": "treeitem", "name": "order-003.txt", "button": "right"})
	a.click("menuitem", "Copy Path")

	judge(t, "the clipboard", c.dir+"/copy/order-003.txt", func() string { return decode[struct{ Text string }](t, a.get("clipboard")).Text })
}
