package script

import (
	"context"
	_ "embed" // for the script
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/fault"
)

//go:embed folder.js
var folderSource string

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// setFolder gives a folder's files to an input. The browser would list them itself only for a tab that is in front.
func (d *Document) setFolder(ctx context.Context, input handle, folder string) error {
	var files, names []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		file := filepath.Join(folder, name)
		if info, statErr := os.Stat(file); statErr == nil && info.Mode().IsRegular() {
			files, names = append(files, file), append(names, path.Join(filepath.Base(folder), name))
		}
		return err
	})
	if err != nil {
		return fault.BadValue.Errorf("in %q: %w; nothing was uploaded", folder, err)
	} else if len(files) == 0 {
		return fault.BadValue.Errorf("%q holds no files; nothing was uploaded", folder)
	}
	carrier, err := d.object(ctx, "newFileInput")
	if err != nil {
		return err
	}
	defer d.release(ctx, carrier)
	if err := d.setFiles(ctx, carrier, files); err != nil {
		return err
	}
	if err := d.Call(ctx, nil, "handOverFiles", carrier, input, names); err != nil {
		return err
	}
	described, err := call(ctx, d.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: input})
	if err != nil {
		return err
	}
	inPage, err := call(ctx, d.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: described.Node.BackendNodeID})
	if err != nil {
		return err
	}
	defer d.release(ctx, inPage.Object.ObjectID)
	reply, err := call(ctx, d.session, callFunction, runtime.CallFunctionOnParams{
		ObjectID: inPage.Object.ObjectID, FunctionDeclaration: strings.TrimSpace(folderSource), Silent: new(true),
	})
	if err != nil {
		return err
	}
	return reply.thrown()
}
