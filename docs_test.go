package espai_test

import (
	"go/ast"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/must"
)

var (
	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	localLink   = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// prose returns a page without its blocks of code.
func prose(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(page)
	must.Do(t, err)
	return codeBlock.ReplaceAllString(string(text), "")
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	must.Do(t, err)
	for _, page := range append(pages, "README.md", "CONTRIBUTING.md") {
		for _, link := range localLink.FindAllStringSubmatch(prose(t, page), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(prose(t, target)), anchor) {
				t.Errorf("%s links to #%s, which %s lacks", page, anchor, target)
			}
		}
	}
}

func anchors(text string) (all []string) {
	for _, title := range heading.FindAllStringSubmatch(text, -1) {
		all = append(all, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
	}
	return all
}

func TestTheArchitectureNamesEveryPackage(t *testing.T) {
	text := prose(t, "docs/architecture.md")
	seen := map[string]bool{".": true}
	eachFile(t, func(file string, _ *ast.File) {
		dir := filepath.ToSlash(filepath.Dir(file))
		if seen[dir] || strings.HasPrefix(dir, "examples/") {
			return
		}
		seen[dir] = true
		if name := path.Base(dir); !strings.Contains(text, "`"+name+"`") && !strings.Contains(text, "/"+name+"`") {
			t.Errorf("docs/architecture.md does not name %s", dir)
		}
	})
}

func TestTheTableOfFuzzersIsComplete(t *testing.T) {
	text := prose(t, "docs/reliability.md")
	eachFile(t, func(name string, file *ast.File) {
		dir := filepath.ToSlash(filepath.Dir(name))
		_, row, _ := strings.Cut(text, "| `"+dir+"` | `Fuzz")
		row, _, _ = strings.Cut("Fuzz"+row, "\n")
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && strings.HasPrefix(fn.Name.Name, "Fuzz") && !strings.Contains(row, fn.Name.Name+"`") {
				t.Errorf("docs/reliability.md lacks %s of %s", fn.Name.Name, dir)
			}
		}
	})
}
