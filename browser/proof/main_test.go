package proof_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/httpapi/specs"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

type args = map[string]any

// brief is the patience of a run that is meant to miss something.
const brief = time.Millisecond

var (
	site   *testbrowser.Site
	chrome *testbrowser.Browser
	// shared starts the browser for the first test that needs one, so that fuzzing starts none.
	shared = sync.OnceValues(func() (b *browser.Browser, err error) {
		if chrome, err = testbrowser.Start(testbrowser.Options{Via: testbrowser.Extension}); err != nil {
			return nil, err
		}
		return browser.New(chrome.Transport, nil), nil
	})
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "4") // the tests mostly wait for pages to settle
	site = testbrowser.StartSite()
	code := testbrowser.Run(m)
	if site.Close(); chrome != nil {
		b, _ := shared()
		_ = b.Close()
		if err := chrome.Close(); err != nil {
			log.Fatal(err)
		}
	}
	os.Exit(code)
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func holds(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in\n%s", part, text)
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("there is %s in\n%s", part, text)
		}
	}
}

// specText writes a spec with the optional arguments x and y from its lists.
func specText(url, lists string) []byte {
	return fmt.Appendf(nil, `{"version":"v0","name":"test","target":{"url":%q},
		"inputSchema":{"type":"object","properties":{"x":{"type":"string"},"y":{"type":"string"}}},%s}`, url, lists)
}

func specAt(t testing.TB, url, lists string) *proof.Spec {
	t.Helper()
	return must(proof.Parse(specText(url, lists)))(t)
}

// step writes an action, with more members if they are given.
func step(op, role, name string, more ...string) string {
	return fmt.Sprintf(`{"op":%q,"target":{"role":%q,"name":%q}%s}`, op, role, name, strings.Join(append([]string{""}, more...), ","))
}

func acts(steps ...string) string { return `"act":[` + strings.Join(steps, ",") + "]" }

// tab is a tab that closes with its test.
type tab struct {
	*browser.Tab
	t   *testing.T
	url string
}

func open(t *testing.T, html string) tab {
	t.Helper()
	url := site.Page(html)
	testbrowser.Need(t)
	opened := must(must(shared())(t).Open(t.Context(), url))(t)
	ctx := testbrowser.Context(t)
	t.Cleanup(func() { _ = opened.Close(context.WithoutCancel(ctx), &browser.CloseOptions{Force: true}) })
	return tab{opened, t, url}
}

// run requires a status, and returns the evidence as JSON.
func (tab tab) run(spec *proof.Spec, options proof.Options, want proof.Status) string {
	tab.t.Helper()
	if options.Get = specs.Getter(nil); want == proof.Fail {
		options.Patience = brief
	}
	evidence := must(proof.Run(tab.t.Context(), tab.Tab, spec, &options))(tab.t)
	if evidence.Status != want {
		tab.t.Errorf("want %s: %s", want, asJSON(evidence))
	}
	return asJSON(evidence)
}

func (tab tab) runs(lists string, options proof.Options, want proof.Status) string {
	tab.t.Helper()
	return tab.run(specAt(tab.t, tab.url, lists), options, want)
}

func (tab tab) shows(expression, wantJSON string) {
	tab.t.Helper()
	if got := must(tab.Eval(tab.t.Context(), "return "+expression))(tab.t); string(got.Value) != wantJSON {
		tab.t.Errorf("%s is %s, want %s", expression, got.Value, wantJSON)
	}
}

// mockModel gives its answers in turn, the last again and again, and returns what it has been sent.
func mockModel(t *testing.T, answers ...string) (*proof.Model, func() string) {
	var mu sync.Mutex
	var asked []string
	url := testbrowser.NewSite(t).HandleFunc("/v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		answer := answers[min(len(asked), len(answers)-1)]
		asked = append(asked, string(body))
		_ = json.NewEncoder(w).Encode(args{"choices": []args{{"message": args{"content": answer}}}, "usage": args{"total_tokens": 40}})
	})
	return &proof.Model{BaseURL: strings.TrimSuffix(url, "/chat/completions"), Name: "mock"}, func() string {
		mu.Lock()
		defer mu.Unlock()
		return strings.Join(asked, "\n")
	}
}
