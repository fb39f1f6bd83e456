package espai_test

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// cmp.Or evaluates all its arguments, so cmp.Or(err, act(ctx)) acts after an error too.
func TestCmpOrRunsNothingAfterAnError(t *testing.T) {
	check := func(n ast.Node) bool {
		or, ok := n.(*ast.CallExpr)
		if !ok || types.ExprString(or.Fun) != "cmp.Or" || len(or.Args) == 0 {
			return true
		}
		for _, arg := range or.Args[1:] {
			call, ok := arg.(*ast.CallExpr)
			if ok && len(call.Args) > 0 && types.ExprString(call.Args[0]) == "ctx" && types.ExprString(call.Fun) != "context.Cause" {
				t.Errorf("%s: %s runs whatever came before it; give it a statement of its own", files.Position(call.Pos()), types.ExprString(call.Fun))
			}
		}
		return true
	}
	eachFile(t, func(_ string, file *ast.File) { ast.Inspect(file, check) })
}

// A user cannot import internal packages, so an Example that does cannot be pasted.
func TestPublicExamplesImportNothingInternal(t *testing.T) {
	isInternal := func(path string) bool { return strings.Contains("/"+filepath.ToSlash(path), "/internal/") }
	examples := 0
	eachFile(t, func(path string, file *ast.File) {
		if isInternal(path) || len(doc.Examples(file)) == 0 {
			return
		}
		examples++
		for _, imported := range file.Imports {
			if isInternal(imported.Path.Value) {
				t.Errorf("%s has an Example and imports %s", path, imported.Path.Value)
			}
		}
	})
	if examples == 0 {
		t.Error("found no Example")
	}
}

var files = token.NewFileSet()

// eachFile visits the project's Go files.
func eachFile(t *testing.T, visit func(path string, file *ast.File)) {
	t.Helper()
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case filepath.Ext(path) != ".go":
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err == nil {
			visit(path, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
