package httpapi_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/command"
)

func TestBodyLimits(t *testing.T) {
	t.Parallel()
	post(t, "/batch", strings.Repeat("[", 100)+strings.Repeat("]", 100)).Is(400, "not a JSON object")
	post(t, "/batch", strings.Repeat("[", 101)).Is(413, "nests")
	post(t, "/cmd", `{"command":"tabs","command":"open"}`).Is(400, "not valid JSON")
	recorder := httptest.NewRecorder()
	api(nil).ServeHTTP(recorder, httptest.NewRequest(http.MethodPost, "/cmd", strings.NewReader(strings.Repeat(" ", 16<<20+1))))
	if recorder.Code != http.StatusRequestEntityTooLarge {
		t.Errorf("a body past the limit: status %d", recorder.Code)
	}
}

// FuzzBody requires that any body gets a JSON reply, and that one which is refused runs nothing.
func FuzzBody(f *testing.F) {
	for _, seed := range []string{
		`{"n":1,"words":["a"]}`, `{"command":"echo","tab_id":"4","args":{"n":1},"timeout_ms":900000}`,
		`[{"command":"echo"},{"command":"echo","args":{"words":"a","n":-1}}]`, "\ufeff{}", `[[["\"]`, `{"n":1e999}`,
	} {
		f.Add(seed)
	}
	type args struct {
		N     int             `json:"n,omitzero"`
		Words command.Strings `json:"words,omitzero"`
	}
	runs := 0
	handler := httpapi.New(nil, &httpapi.Options{Commands: command.Table{
		command.OnBrowser(command.Spec{Name: "echo"}, func(_ context.Context, _ *browser.Browser, a args) (args, error) {
			runs++
			return a, nil
		}),
	}})
	f.Fuzz(func(t *testing.T, body string) {
		for _, path := range []string{"/echo", "/cmd", "/batch"} {
			runs = 0
			reply := httptest.NewRecorder()
			handler.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
			refused := reply.Code == http.StatusBadRequest || reply.Code == http.StatusRequestEntityTooLarge
			if !json.Valid(reply.Body.Bytes()) || reply.Code != http.StatusOK && (!refused || runs > 0) {
				t.Errorf("%s %q: status %d after %d runs: %s", path, body, reply.Code, runs, reply.Body)
			}
		}
	})
}
