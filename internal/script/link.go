package script

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"
)

//go:embed js
var scriptFiles embed.FS

// script is a function that runs `start` of api.js. Its text never varies, so a renderer compiles it once.
var script = sync.OnceValue(func() string {
	linked, err := link(scriptFiles, "js/api.js")
	if err != nil {
		panic(err) // the files are embedded, so any test finds this
	}
	return "function (fresh, earlier) {'use strict';\n" + linked + "return start(fresh, earlier)}"
})

// Source returns the function that starts the script in a document.
func Source() string { return script() }

// Reference returns what stands for [Source] on the way to an extension that has the same text, and puts that in its
// place. It is a comment, so anywhere else it fails to compile.
var Reference = sync.OnceValue(func() string {
	return fmt.Sprintf("/* espai's page script %.8x */", sha256.Sum256([]byte(script())))
})

var (
	importLine  = regexp.MustCompile(`(?m)^import \{[^}]*\} from "(.+)";\r?\n`)
	declaration = regexp.MustCompile(`(?m)^(?:export )?(?:async )?(?:function\*?|const|let|class) (\w+)`)
	// Every document is sent the script, and a third of it is comments and indentation.
	padding = regexp.MustCompile(`(?m)^\s*(//.*\n|/\*\*([^*]|\*[^/])*\*/\r?\n)|^ +|^export `)
)

// link joins a module and all that it imports into one scope, in the order in which a browser would run them.
// The debugger evaluates only plain scripts, and doing this here keeps Node out of the build.
// So modules use named imports only, without "as", and no two declare the same top-level name.
func link(files fs.FS, entry string) (string, error) {
	var linked strings.Builder
	visited, declaredIn := map[string]bool{}, map[string]string{}
	var visit func(name string) error
	visit = func(name string) error {
		if visited[name] {
			return nil
		}
		visited[name] = true
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		source := string(data)
		for _, imported := range importLine.FindAllStringSubmatch(source, -1) {
			if err := visit(path.Join(path.Dir(name), imported[1])); err != nil {
				return err
			}
		}
		for _, declared := range declaration.FindAllStringSubmatch(source, -1) {
			if other, ok := declaredIn[declared[1]]; ok {
				return fmt.Errorf("%s and %s both declare %s", other, name, declared[1])
			}
			declaredIn[declared[1]] = name
		}
		linked.WriteString(padding.ReplaceAllString(importLine.ReplaceAllString(source, ""), ""))
		return nil
	}
	err := visit(entry)
	return linked.String(), err
}
