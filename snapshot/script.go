package snapshot

import (
	"embed"
	"regexp"
	"strings"
	"sync"
)

//go:embed js/*.js
var scriptFiles embed.FS

// scriptOrder puts each file after those whose constants it reads while loading.
var scriptOrder = strings.Fields(`dom strings timers refs listeners roles names guess states hover walk items outline text html
	query target aim gesture keys heirs field options files scroll step seek collect ticks activity locate interact inspect parts picture api`)

// script is a function that runs `start` of api.js. Its text never varies, so a renderer compiles it once.
var script = sync.OnceValue(func() string {
	var joined strings.Builder
	for _, name := range scriptOrder {
		source, err := scriptFiles.ReadFile("js/" + name + ".js")
		if err != nil {
			panic(err)
		}
		joined.Write(source)
	}
	// Every document is sent the script, and a third of it is comments and indentation.
	bare := regexp.MustCompile(`(?m)^\s*(//.*\n|/\*\*([^*]|\*[^/])*\*/\n)|^ +`).ReplaceAllString(joined.String(), "")
	return "function (fresh, earlier) {'use strict';\n" + bare + "return start(fresh, earlier)}"
})
