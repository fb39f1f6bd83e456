package espai_test

import (
	"go/ast"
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
	files := token.NewFileSet()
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
			ast.Inspect(file, check)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
