package httpapi_test

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

func TestPrivateFilesAreRefusedByEveryRoute(t *testing.T) {
	type args = map[string]any
	home := t.TempDir()
	t.Setenv("HOME", home)
	key, link, notes := home+"/.ssh/id_rsa.txt", home+"/docs/link.txt", home+"/docs/notes.txt"
	for path, text := range map[string]string{
		key: "planted-key", notes: "plain notes",
		home + "/docs/index.html": `<input type=file id=f><a href="../.ssh/id_rsa.txt">Key</a> <a href="notes.txt">Notes</a>
			<iframe src="link.txt"></iframe><iframe src="notes.txt"></iframe>`,
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(key, link); err != nil {
		t.Fatal(err)
	}

	tab := host.Open(t, "file://"+home+"/docs/index.html")
	tab.Get("text").OK("plain notes").Lacks("planted-key")
	tab.Get("mhtml").OK().Lacks("planted-key")
	for _, path := range []string{key, link} {
		host.Do(t, http.MethodPost, "/tabs", args{"url": "file://" + path}).Is(http.StatusLocked, "not_allowed")
		for _, call := range []struct {
			command string
			args    args
		}{
			{"navigate", args{"url": "file://" + path}},
			{"upload", args{"sel": "#f", "files": path}},
			{"state_load", args{"path": path}},
			{"state_save", args{"path": path, "sites": "https://a.test"}},
			{"cdp", args{"method": "Page.navigate", "params": args{"url": "file://" + path}}},
			{"cdp", args{"method": "Network.loadNetworkResource", "params": args{"url": "file://" + path}}},
			{"cdp", args{"method": "DOM.setFileInputFiles", "params": args{"files": []string{filepath.Dir(path)}}}},
			{"cdp", args{"method": "Input.dispatchDragEvent", "params": args{"data": args{"files": []string{path}}}}},
		} {
			tab.Post(call.command, call.args).Is(http.StatusLocked, "not_allowed", "[files]")
		}
	}
	tab.Shows("f.files.length", "0")
	// The profile is outside this home folder, and is known by what it holds.
	tab.Post("navigate", args{"url": "file://" + testbrowser.ProfileDir(host.Chrome.Home) + "/Default/Cookies"}).Is(http.StatusLocked)

	// Routes replace what the browser intercepts, and so does their end.
	tab.Post("block", args{"url": "*/never"}).OK()
	tab.Post("click", args{"name": "Key"}).Is(http.StatusLocked, "not_allowed")
	tab.Post("unroute", args{}).OK()
	tab.Post("cdp", args{"method": "Fetch.disable"}).OK()
	tab.Post("click", args{"name": "Key"}).Is(http.StatusLocked, "not_allowed")

	tab.Post("upload", args{"sel": "#f", "files": notes}).OK()
	tab.Shows("await f.files[0].text()", `"plain notes"`)
	tab.Post("click", args{"name": "Notes"}).OK("notes.txt")
	tab.Post("back", nil).OK("index.html")

	// A new tab loads before espai is there.
	var popup struct {
		ID browser.TabID `json:"new_tab"`
	}
	tab.Post("eval", args{"js": `document.querySelector("a").target = "_blank"`}).OK()
	tab.Post("click", args{"name": "Key"}).Decode(&popup)
	host.Do(t, http.MethodPost, "/cmd", step("text", popup.ID, "{}")).Is(http.StatusLocked, "not_allowed")
	host.Do(t, http.MethodPost, "/cmd", step("close", popup.ID, `{"force":true}`)).OK()

	ctx := testbrowser.Context(t)
	lease, err := host.Browser.Lease()
	if err != nil {
		t.Fatal(err)
	}
	defer lease.Close()
	if err := lease.Attach(ctx, tab.ID); err != nil {
		t.Fatal(err)
	}
	_, err = lease.Send(ctx, transport.Command{Tab: tab.ID, Method: "Page.navigate", Params: []byte(`{"url":"file://` + key + `"}`)})()
	if !errors.Is(err, browser.ErrNotAllowed) {
		t.Errorf("an outside client's navigation: %v", err)
	}
}
