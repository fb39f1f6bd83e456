package httpapi_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/command"
)

type touchyArgs struct {
	In string `json:"in,omitzero"`
}

func (a touchyArgs) panicIn(place string) {
	if a.In == place {
		panic("on purpose")
	}
}

func (a touchyArgs) Validate() error {
	a.panicIn("validate")
	return nil
}

type touchyResult struct{ args touchyArgs }

func (r touchyResult) MarshalJSON() ([]byte, error) {
	r.args.panicIn("encode")
	return []byte(`"fine"`), nil
}

func TestAPanicInACommandIsAnsweredAndLogged(t *testing.T) {
	touchy := command.OnBrowser(command.Spec{Name: "touchy"}, func(_ context.Context, _ *browser.Browser, a touchyArgs) (touchyResult, error) {
		a.panicIn("run")
		return touchyResult{a}, nil
	})
	for _, c := range []struct{ path, body, want string }{
		{"/touchy", `{"in":"run"}`, "the command touchy panicked"},
		{"/touchy", `{"in":"validate"}`, "the command touchy panicked"},
		{"/touchy", `{"in":"encode"}`, "panicked"},
		{"/cmd", `{"command":"touchy","args":{"in":"run"}}`, "the command touchy panicked"},
		{"/batch", `[{"command":"touchy"},{"command":"touchy","args":{"in":"run"}}]`, `"results":["fine"],"failed_at":1`},
		{"/batch", `[{"command":"touchy","args":{"in":"encode"}}]`, "panicked"},
	} {
		var log strings.Builder
		api := httpapi.New(host.Browser, &httpapi.Options{Commands: command.Table{touchy}, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		request, reply := httptest.NewRequestWithContext(t.Context(), http.MethodPost, c.path, strings.NewReader(c.body)), httptest.NewRecorder()
		request.Header.Set("Content-Type", "application/json")
		api.ServeHTTP(reply, request)
		if body := reply.Body.String(); reply.Code != http.StatusInternalServerError || !strings.Contains(body, c.want) || strings.Contains(body, "on purpose") {
			t.Errorf("%s %s: %d %s", c.path, c.body, reply.Code, body)
		}
		if !strings.Contains(log.String(), "on purpose") || !strings.Contains(log.String(), "panic_test.go") {
			t.Errorf("%s %s: the log lacks the value or the stack: %s", c.path, c.body, &log)
		}
	}
}
