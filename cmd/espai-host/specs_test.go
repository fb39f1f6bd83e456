package main

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

func TestSpecCommands(t *testing.T) {
	testbrowser.Need(t)
	program, err := installed.Build(t.Context(), "cmd/espai-host", t.TempDir())
	noError(t, err)
	t.Run("scout and run", func(t *testing.T) { scoutAndRun(terminal{t, program, t.TempDir()}) })
	t.Run("directory", func(t *testing.T) { useTheDirectory(t, program) })
}

func scoutAndRun(t terminal) {
	site := testbrowser.NewSite(t)
	page := site.Page(`<form onsubmit="event.preventDefault(); out.textContent='Found '+q.value"><input id=q aria-label=Query><button>Search</button></form><p id=out>`)
	quiet := append([]string{"--"}, testbrowser.QuietFlags()...)
	file := filepath.Join(t.home, "spec.json")

	// With no host, each launches a browser.
	spec, err := t.command(slices.Concat([]string{"scout", page}, quiet)...).Output()
	t.must(err)
	t.must(os.WriteFile(file, []byte(strings.Replace(string(spec), `"act"`, `"assert":[{"kind":"textPresent","value":"Found tea"}],"act"`, 1)), 0o600))
	t.says(false, "--confirm", "run", file, "--args", `{"query":"tea"}`)
	t.says(false, "must be a JSON object", "run", file, "--args", `{query:tea}`)
	t.says(true, `"status": "pass"`, slices.Concat([]string{"run", file, "--confirm", "--args", `{"query":"tea"}`}, quiet)...)

	// With one, they use its browser, and leave no tab there.
	host, api := t.serves(append([]string{"launch"}, quiet...)...)
	t.Setenv("ESPAI_BROWSER", filepath.Join(t.home, "none"))
	t.says(false, `"status": "fail"`, "run", file, "--confirm", "--patience", "1ms", "--args", `{"query":"coffee"}`)
	t.must(os.WriteFile(file, []byte(strings.Replace(string(spec), `"name": "Search"`, `"name": "Search now"`, 1)), 0o600))
	t.says(true, `"name": "Search"`, "heal", file, "--patience", "1ms")
	t.says(false, "no such file", "run", "unsaved")
	t.says(false, "404", "scout", site.URL("/none"))
	site.File("/v1/chat/completions", "application/json", `{"choices":[{"message":{"content":"{\"name\":\"written\",\"assert\":[{\"kind\":\"noErrors\"}]}"}}]}`)
	t.Setenv("ESPAI_MODEL_BASE_URL", site.URL("/v1"))
	t.Setenv("ESPAI_MODEL_NAME", "mock")
	t.says(true, `"model": "mock"`, "scout", page, "--task", "look")
	api.Do(t, http.MethodGet, "/tabs", nil).OK().Lacks(site.URL("/"))
	t.says(true, "Stopped", "stop")
	t.must(host.Wait())
}
