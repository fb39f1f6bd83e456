package browser

import (
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/policy"
)

// Files say which local files espai may open, upload or write. The zero value is all but
// those in private places: the home folder's dot-folders and their like on macOS and Windows,
// browser profiles, and espai's own registry and settings.
//
// A place is an absolute path, or starts with "~/". It covers all that is in it.
type Files struct {
	// Allow is private places that may be used all the same.
	Allow []string
	// Private is more places to stay out of.
	Private []string
}

// CheckFile returns an [ErrNotAllowed] if a path is in a private place or leads to one.
// The file need not exist. A command that reads or writes a caller's path asks here first.
func (b *Browser) CheckFile(path string) error { return b.fileRules.Check(path) }

// CheckFile is [Browser.CheckFile], for code that has only the tab.
func (t *Tab) CheckFile(path string) error { return t.browser.CheckFile(path) }

// CheckFile is [Browser.CheckFile], for code that has only the lease.
func (l *Lease) CheckFile(path string) error { return l.browser.CheckFile(path) }

// CheckURL is [Lease.CheckFile] for the file that a URL names. Any other URL passes.
func (l *Lease) CheckURL(url string) error { return l.browser.fileRules.CheckURL(url) }

// fileRules is [Options.Files], which it asks at each decision.
type fileRules func() (Files, error)

func (r fileRules) Check(path string) error     { return r.decide(policy.Files.Check, path) }
func (r fileRules) CheckTree(path string) error { return r.decide(policy.Files.CheckTree, path) }

func (r fileRules) CheckURL(url string) error {
	if !policy.IsFileURL(url) {
		return nil
	}
	return r.decide(policy.Files.CheckURL, url)
}

func (r fileRules) decide(check func(policy.Files, string) error, name string) (err error) {
	var files Files
	if r != nil {
		if files, err = r(); err != nil {
			return err
		}
	}
	for _, places := range [][]string{files.Allow, files.Private} {
		for _, place := range places {
			if err := policy.CheckPlace(place); err != nil {
				return fault.BadValue.Errorf("nothing was done, because the place %.60q %w", place, err)
			}
		}
	}
	return check(policy.Files{Platform: policy.Local(), Allow: files.Allow, Private: files.Private}, name)
}

// fileStopped fails the action that led a page to a private file, or else leaves a notice.
func (b *Browser) fileStopped(id TabID, frame string, why error) {
	t := b.lookup(id)
	if t == nil {
		return
	}
	if status := t.conn.State.Status(); frame == status.MainFrame && status.Acting {
		t.conn.State.StopNavigation(why)
	} else {
		t.conn.Notice("kept the page from loading a file in a private place, which only allow under [files] in the settings opens")
	}
}
