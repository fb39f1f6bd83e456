package devtools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/browser/transport"
)

// download is one that has begun.
type download struct {
	url, name string
	tab       transport.TabID // 0 if a frame began it
}

// SaveDownloadsIn has a browser on this machine save its downloads in a folder, given by its absolute path.
func (t *Transport) SaveDownloadsIn(ctx context.Context, folder string) error {
	t.mu.Lock()
	t.downloadFolder = folder
	t.mu.Unlock()
	return t.followDownloads(ctx, "")
}

// followDownloads asks for the events of a context's downloads. A grid may refuse this, and then reports none.
func (t *Transport) followDownloads(ctx context.Context, in cdp.BrowserContextID) error {
	params := browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorDefault, BrowserContextID: in, EventsEnabled: new(true)}
	t.mu.Lock()
	if params.DownloadPath = t.downloadFolder; params.DownloadPath != "" {
		// Under its own name, the browser would write a file over an earlier one.
		params.Behavior = browser.SetDownloadBehaviorBehaviorAllowAndName
	}
	t.mu.Unlock()
	err := t.Call(ctx, browser.SetDownloadBehavior.Method, params, nil)
	if _, refused := errors.AsType[*transport.Error](err); refused {
		return nil
	}
	return err
}

func (t *Transport) downloadChanged(p browserParams) transport.Event {
	d, known := t.downloads[p.GUID]
	switch {
	case p.State == "":
		d = download{url: p.URL, name: p.Filename}
		if in := t.byTarget[p.FrameID]; in != nil {
			d.tab = in.id
		}
		t.downloads[p.GUID] = d
	case known && p.State == "completed":
		if delete(t.downloads, p.GUID); t.downloadFolder != "" {
			p.FilePath = rename(filepath.Join(t.downloadFolder, p.GUID), d.name)
		}
		return transport.Downloaded{Tab: d.tab, URL: d.url, Path: p.FilePath}
	case known && p.State == "canceled":
		delete(t.downloads, p.GUID)
		return transport.Downloaded{Tab: d.tab, URL: d.url, Error: "canceled or interrupted"}
	}
	return nil
}

// rename gives a file a name that no other in its folder has, as "report (1).csv", and returns its path.
// If that fails the file stays where it is.
func rename(path, name string) string {
	name = filepath.Base(name)
	extension := filepath.Ext(name)
	for n, free := 1, name; ; n++ {
		to := filepath.Join(filepath.Dir(path), free)
		// Creating it claims the name against other browsers that share the folder.
		claim, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			free = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), n, extension)
			continue
		}
		if err != nil || claim.Close() != nil || os.Rename(path, to) != nil {
			return path
		}
		return to
	}
}
