package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/httpapi/mcp"
)

// These tests put a scripted host behind the tools, to make it fail. client_test.go has a real one.

func connect(t *testing.T, options *mcp.Options) (call func(tool string, args any) (text string, failed bool), _ *sdk.ClientSession) {
	t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	served := make(chan error, 1)
	go func() { served <- mcp.Serve(t.Context(), serverIn, serverOut, options) }()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		session.Close()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	return func(tool string, args any) (text string, failed bool) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: args})
		if err != nil {
			t.Fatal(err)
		}
		for _, content := range result.Content {
			if part, ok := content.(*sdk.TextContent); ok {
				text += part.Text + "\n"
			}
		}
		return text, result.IsError
	}, session
}

func serving(t *testing.T, handler http.HandlerFunc) mcp.Host {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return mcp.Host{URL: server.URL, Token: "secret"}
}

func echo(w http.ResponseWriter, r *http.Request) {
	_, _ = io.WriteString(w, r.Header.Get("Authorization")+" ")
	_, _ = io.Copy(w, r.Body)
}

func listing(hosts ...mcp.Host) func(context.Context) ([]mcp.Host, error) {
	return func(context.Context) ([]mcp.Host, error) { return hosts, nil }
}

func TestAddedToolAndASelection(t *testing.T) {
	call, session := connect(t, &mcp.Options{
		Hosts:    listing(serving(t, echo)),
		Commands: command.Core().Only(func(c *command.Command) bool { return c.Name == "title" || c.Name == "text" }),
		Tools: []mcp.Tool{{Name: "mine", Step: func(map[string]any) (command.Step, error) {
			return command.Step{Command: "title"}, nil
		}}},
	})
	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, tool.Name)
	}
	if got := strings.Join(names, " "); got != "mine observe run" {
		t.Errorf("the tools are %s", got)
	}
	call("observe", map[string]int{"tab": 7})
	if text, failed := call("mine", nil); failed || !strings.Contains(text, `Bearer secret {"command":"title","tab_id":7}`) {
		t.Errorf("the added tool gave %s", text)
	}
}

func TestOnlyTheClientsOwnTabIsNavigatedOrClosedByDefault(t *testing.T) {
	var sent atomic.Value
	call, _ := connect(t, &mcp.Options{Hosts: listing(serving(t, func(w http.ResponseWriter, r *http.Request) {
		var step command.Step
		_ = json.NewDecoder(r.Body).Decode(&step)
		sent.Store(fmt.Sprint(step.Command, " ", step.Tab))
		_, _ = io.WriteString(w, `{"id":20}`)
	}))})
	// Tab 7 is the user's. An empty want is a refusal.
	for i, c := range []struct{ tool, args, want string }{
		{"observe", `{"tab":7}`, "snapshot 7"},
		{"tabs", `{"command":"close"}`, ""},
		{"navigate", `{"command":"reload"}`, ""},
		{"run", `{"command":"back"}`, ""},
		{"run", `{"command":"cdp","args":{"method":"Page.close"}}`, ""},
		{"act", `{"ref":1}`, "click 7"},
		{"navigate", `{"url":"http://a/"}`, "open 0"},
		{"observe", `{}`, "snapshot 20"},
		{"navigate", `{"tab":7,"url":"http://a/"}`, "navigate 7"},
		{"navigate", `{"url":"http://a/"}`, "navigate 20"},
		{"observe", `{"tab":7}`, "snapshot 7"},
		{"tabs", `{"command":"close"}`, "close 20"},
		{"tabs", `{"command":"close"}`, ""},
		{"tabs", `{"command":"close","tab":7}`, "close 7"},
	} {
		sent.Store("")
		if text, failed := call(c.tool, json.RawMessage(c.args)); sent.Load() != c.want || failed != (c.want == "") {
			t.Errorf("call %d, %s %s, sent %q, want %q: %s", i, c.tool, c.args, sent.Load(), c.want, text)
		}
	}
}

func TestAToolThatPanicsDoesNotEndTheServer(t *testing.T) {
	call, _ := connect(t, &mcp.Options{
		Hosts: listing(serving(t, echo)),
		Tools: []mcp.Tool{{Name: "mine", Step: func(map[string]any) (command.Step, error) { panic("on purpose") }}},
	})
	if text, failed := call("mine", nil); !failed || !strings.Contains(text, "the tool mine panicked") {
		t.Errorf("got %s", text)
	}
	if text, failed := call("tabs", nil); failed {
		t.Errorf("the next call gave %s", text)
	}
}

func TestOnlyWhatWasNeverSentIsSentAgain(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	var calls atomic.Int32
	dying := serving(t, func(http.ResponseWriter, *http.Request) {
		calls.Add(1)
		panic(http.ErrAbortHandler)
	})
	call, _ := connect(t, &mcp.Options{Hosts: listing(mcp.Host{URL: closed.URL}, dying, serving(t, echo))})
	text, failed := call("act", map[string]int{"tab": 1, "ref": 1})
	if !failed || !strings.Contains(text, "may or may not") || calls.Load() != 1 {
		t.Errorf("after %d calls: %s", calls.Load(), text)
	}
}

func TestAPictureIsScaledAndKeepsItsNotice(t *testing.T) {
	call, _ := connect(t, &mcp.Options{Hosts: listing(serving(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "image/png")
		w.Header().Set("X-Espai-Notice", "the tab was loaded again")
		w.Header().Set("X-Espai-Scale", "0.625")
	}))})
	if text, _ := call("screenshot", map[string]int{"tab": 1, "fit": 1601}); !strings.Contains(text, `"fit":1600`) ||
		!strings.Contains(text, "loaded again") || !strings.Contains(text, "scale 0.625") {
		t.Errorf("got %s", text)
	}
}

func TestAReplyPastTheLimitIsNotPassedOn(t *testing.T) {
	call, _ := connect(t, &mcp.Options{Hosts: listing(serving(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, strings.Repeat("a", 7<<20+1))
	}))})
	if text, _ := call("tabs", nil); !strings.Contains(text, "over 7 MiB") {
		t.Errorf("got %.100s", text)
	}
}

func TestBadCalls(t *testing.T) {
	call, _ := connect(t, &mcp.Options{Hosts: listing()})
	for _, c := range []struct {
		tool string
		args map[string]any
		want string
	}{
		{"tabs", nil, "no espai host is running"},
		{"observe", map[string]any{"command": "close"}, "takes a command of"},
		{"observe", map[string]any{"command": []int{1}}, "takes a command of"},
		{"observe", map[string]any{"tab": "x"}, "must be an id"},
		{"run", map[string]any{"command": "click", "ref": 1}, `"args"`},
	} {
		if text, failed := call(c.tool, c.args); !failed || !strings.Contains(text, c.want) {
			t.Errorf("%s %v: %s", c.tool, c.args, text)
		}
	}
}
