package cdpproxy

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/safefile"
)

// maxDownloads is how many of a client's downloads are followed at once.
const maxDownloads = 1000

// download is one that a client's tab has begun.
type download struct {
	ID   string `json:"guid"`
	URL  string `json:"url"`
	Name string `json:"suggestedFilename"`
}

// setDownloadBehavior changes nothing in the browser, whose downloads are the user's too.
// The client gets a copy of each file instead. Like the methods below, it needs c.mu.
func (c *client) setDownloadBehavior(s *session, args arguments) error {
	switch {
	case args.Behavior == "deny":
		return errors.New("espai does not turn off the downloads of a browser that others use")
	case args.Behavior == "default":
		args.Dir = ""
	case !filepath.IsAbs(args.Dir):
		return &transport.Error{Code: codeInvalidParams, Message: "downloadPath must be an absolute path."}
	default:
		// The page names its downloads, so the home folder itself will not do.
		if err := c.lease.CheckFile(args.Dir + "/.download"); err != nil {
			return err
		}
	}
	c.downloadDir, c.nameByID, s.hearsDownloads = args.Dir, args.Behavior == "allowAndName", args.Events
	return nil
}

func (c *client) downloadBegan(params []byte) {
	var d download
	if protocol.Unmarshal(params, &d) != nil {
		return
	}
	d.URL = clipURL(d.URL)
	if c.downloads = append(c.downloads, d); len(c.downloads) > maxDownloads {
		c.downloads = slices.Delete(c.downloads, 0, 1)
	}
	c.emitDownloadEvent(browser.DownloadWillBegin.Method, jsonv2.Value(params))
}

// downloadEnded has only the URL to go by: the browser does not say whose download it was.
func (c *client) downloadEnded(ended transport.Downloaded) {
	i := slices.IndexFunc(c.downloads, func(d download) bool { return d.URL == clipURL(ended.URL) })
	if i < 0 {
		return
	}
	d, dir := c.downloads[i], c.downloadDir
	c.downloads = slices.Delete(c.downloads, i, i+1)
	if c.nameByID {
		d.Name = d.ID
	}
	c.background(func(context.Context) {
		progress := browser.EventDownloadProgress{GUID: d.ID, State: browser.DownloadProgressStateCanceled}
		if path, size, err := handOver(ended.Path, dir, d.Name); ended.Error == "" && err == nil {
			progress.State, progress.FilePath = browser.DownloadProgressStateCompleted, path
			progress.TotalBytes, progress.ReceivedBytes = float64(size), float64(size)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.emitDownloadEvent(browser.DownloadProgress.Method, progress)
	})
}

func (c *client) emitDownloadEvent(method string, params any) {
	for _, s := range c.sessions {
		if s.hearsDownloads {
			c.emit(s, method, params)
		}
	}
}

// clipURL bounds a data: URL, which holds the whole file.
func clipURL(url string) string { return budget.Clip(url, 500) }

// handOver returns where the client finds a saved file. It copies, since Playwright deletes what it was given.
func handOver(saved, dir, name string) (path string, size int64, err error) {
	file, err := os.Open(saved)
	if err != nil {
		return "", 0, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", 0, err
	}
	if dir == "" || dir == filepath.Dir(saved) {
		return saved, info.Size(), nil
	}
	if err := safefile.MkdirPrivate(dir); err != nil {
		return "", 0, err
	}
	path = filepath.Join(dir, filepath.Base(name))
	return path, info.Size(), safefile.Write(path, file, 0o600)
}
