package act

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/tabstate"
	"github.com/espai/espai/snapshot"
)

// Upload gives local files to a file input, a chooser or a drop zone.
func (t *Tab) Upload(ctx context.Context, target snapshot.Target, paths []string, options Options) (*Result, error) {
	if err := t.checkFiles(paths); err != nil {
		return nil, err
	}
	return t.actOn(ctx, actionInfo{verb: "upload", input: paths}, target, options, func(ctx context.Context, r *run, e *script.Element, attempt int) error {
		f, err := e.Field(ctx)
		switch {
		case err != nil:
			return err
		case f.Kind == script.File:
			err = r.setFiles(ctx, f, paths)
		case f.Pressable && !f.DropZone:
			err = r.answerChooser(ctx, e, paths, attempt)
		default:
			// A button inside a drop zone works either way.
			if err = r.dropFiles(ctx, e, paths, attempt); errors.Is(err, fault.NotApplied) && f.Pressable {
				err = r.answerChooser(ctx, e, paths, attempt)
			}
		}
		names := make([]string, len(paths))
		for i, path := range paths {
			names[i] = filepath.Base(path)
		}
		r.setValue(&script.Field{}, strings.Join(names, ", "))
		return err
	})
}

// checkFiles refuses private files, also in a folder, and what the browser would attach as an empty file.
func (t *Tab) checkFiles(paths []string) error {
	if len(paths) == 0 {
		return fault.BadRequest.Errorf("there are no files to upload")
	}
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			return fault.BadValue.Errorf("%q is not an absolute path; nothing was uploaded", path)
		}
		if err := t.shared.CheckFile(path); err != nil {
			return err
		}
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			return fault.BadValue.Errorf("%q is not a file; nothing was uploaded", path)
		}
		file, err := os.Open(path) //nolint:gosec // reading the caller's file is the point
		if err != nil {
			return fault.BadValue.Errorf("%w; nothing was uploaded", fault.WithDiskAdvice(runtime.GOOS, "espai-host", err))
		}
		_ = file.Close() // only opened
	}
	return nil
}

func errOneFile(what string, paths []string) error {
	return fault.BadValue.Errorf("%s takes one file, not %d; nothing was uploaded", what, len(paths))
}

func (r *run) setFiles(ctx context.Context, f *script.Field, paths []string) error {
	if len(paths) > 1 && !f.Multiple {
		return errOneFile(f.Description, paths)
	}
	if f.Disabled {
		return &script.Obstacle{Reason: f.Description + " is disabled"}
	}
	r.sent = true
	return f.SetFiles(ctx, paths)
}

func (r *run) answerChooser(ctx context.Context, e *script.Element, paths []string, attempt int) error {
	r.expectChooser = true
	restore, err := e.ReplacePickers(ctx)
	if err != nil {
		return err
	}
	defer restore()
	if err := r.click(ctx, e, attempt, input.ClickOptions{}); err != nil {
		return err
	}
	effects, err := r.tab.conn.State.AwaitEffects(ctx, r.start.Tab, time.Now().Add(tabstate.ActivationSpan), func(e tabstate.Effects) bool { return e.Chooser != nil })
	opened := effects.Chooser
	switch {
	case err != nil:
		return err
	case opened == nil:
		return fault.NotApplied.Errorf("%s was clicked, but opened no file chooser; nothing was uploaded", refOf(e))
	case opened.Node == 0:
		return fault.NotApplied.Errorf("%s opens a picker that only a person can answer; try a drop zone instead", refOf(e))
	case len(paths) > 1 && !opened.Multiple:
		return errOneFile("the chooser of "+refOf(e), paths)
	}
	return e.AnswerChooser(ctx, opened.Node, paths)
}

func (r *run) dropFiles(ctx context.Context, e *script.Element, paths []string, attempt int) error {
	p, err := r.aim(ctx, e, script.Hover, attempt)
	if err == nil {
		err = r.checkRoute(ctx, e, p)
	}
	if err != nil {
		return err
	}
	watch, err := e.WatchDrop(ctx)
	if err != nil {
		return err
	}
	r.sent = true
	dropErr := r.tab.mouse.DropFiles(ctx, p, paths)
	var verdict script.Verdict
	if protocol.ReasonOf(dropErr) == protocol.NoFileAccess {
		_, _ = watch.End(ctx) // it has seen nothing
		verdict.Received, err = e.DropCopies(ctx, paths)
	} else {
		verdict, err = watch.Await(ctx, dropLimit)
		err = cmp.Or(dropErr, err)
	}
	if err == nil && !verdict.Received {
		return fault.NotApplied.Errorf("%s is no file input, and did not take the files as a drop; nothing was uploaded", refOf(e))
	}
	return err
}
