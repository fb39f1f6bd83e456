package script

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/dom"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

const (
	// MaxCopiedBytes is the most that an upload may hold when the browser is not
	// allowed to read the files itself, and they are copied into the page.
	MaxCopiedBytes = 256 << 20

	filePartBytes = 512 << 10
)

// SetFiles gives local files, by absolute path, to a [File] field.
func (f *Field) SetFiles(ctx context.Context, paths []string) error {
	input, err := f.doc.object(ctx, "element", f.id)
	if err != nil {
		return err
	}
	defer f.doc.release(ctx, input)
	return f.doc.setFiles(ctx, input, paths)
}

// AnswerChooser gives local files to the input that Page.fileChooserOpened named,
// after a press on e. That input need not be in the document.
func (e *Element) AnswerChooser(ctx context.Context, backendNodeID int, paths []string) error {
	return e.doc.withNodes(ctx, []int{backendNodeID}, func(_ []int, nodes []any) error {
		if len(nodes) == 0 {
			return fault.NotApplied.Errorf("the file chooser belongs to another frame; upload to the input there")
		}
		return e.doc.setFiles(ctx, nodes[0].(handle), paths)
	})
}

func (d *Document) setFiles(ctx context.Context, input handle, paths []string) error {
	wantsFolder, err := Ask[bool](ctx, d, "takesFolder", input)
	folder := slices.IndexFunc(paths, isFolder)
	switch {
	case err != nil:
		return err
	case wantsFolder && (folder < 0 || len(paths) > 1):
		return fault.BadValue.Errorf("this input takes one folder, and no files; nothing was uploaded")
	case wantsFolder:
		return d.setFolder(ctx, input, paths[0])
	case folder >= 0:
		return fault.BadValue.Errorf("%q is not a file, and this input takes no folder; nothing was uploaded", paths[folder])
	}
	_, err = call(ctx, d.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{ObjectID: input, Files: paths})
	if protocol.ReasonOf(err) != protocol.NoFileAccess {
		return err
	}
	if err := d.stage(ctx, paths); err != nil {
		return err
	}
	return d.Call(ctx, nil, "giveStaged", input)
}

// DropCopies drops copies of local files on the element, for a browser that may
// not read them itself. It reports whether the element took them.
func (e *Element) DropCopies(ctx context.Context, paths []string) (taken bool, err error) {
	if err := e.doc.stage(ctx, paths); err != nil {
		return false, err
	}
	return Ask[bool](ctx, e.doc, "dropStaged", e.id)
}

// stage copies files into the script's world.
func (d *Document) stage(ctx context.Context, paths []string) error {
	room := int64(MaxCopiedBytes)
	described := make([]map[string]any, len(paths))
	for i, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return fault.BadValue.Errorf("%w", err)
		}
		if info.IsDir() {
			return fault.BadValue.Errorf(`nothing was uploaded: to drop a folder needs "Allow access to file URLs" turned on for the extension`)
		}
		if room -= info.Size(); room < 0 {
			return fault.TooLarge.Errorf(`the files hold over %d MiB; to upload them, turn on "Allow access to file URLs" for the extension`, MaxCopiedBytes>>20)
		}
		kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
		described[i] = map[string]any{"name": info.Name(), "type": kind, "modified": info.ModTime().UnixMilli()}
	}
	if err := d.Call(ctx, nil, "stageFiles", described); err != nil {
		return err
	}
	for i, path := range paths {
		if err := d.stageContent(ctx, i, path); err != nil {
			return err
		}
	}
	return nil
}

func (d *Document) stageContent(ctx context.Context, index int, path string) error {
	file, err := os.Open(path) //nolint:gosec // reading the caller's file is the point
	if err != nil {
		return fault.BadValue.Errorf("%w", err)
	}
	defer file.Close()
	part := make([]byte, filePartBytes)
	for {
		n, err := file.Read(part)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = d.Call(ctx, nil, "stagePart", index, base64.StdEncoding.EncodeToString(part[:n]))
		}
		if err != nil {
			return err
		}
	}
}
