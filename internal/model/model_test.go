package model_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/espai/espai/internal/model"
)

const key = "sk-kestrel-0123"

func Example() {
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"choices":[{"message":{"content":"Here: {\"a\":1}."}}],"usage":{"prompt_tokens":5,"completion_tokens":2}}`)
	}))
	defer endpoint.Close()
	client := &model.Client{BaseURL: endpoint.URL, Name: "small"}
	answer, err := client.Ask(context.Background(), "Answer in JSON.", "What is a?")
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(string(answer.Object()), answer.Tokens)
	// Output: {"a":1} 7
}

func TestTheKeyStaysOut(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{http.StatusOK, `{"choices":[{"message":{"content":"you sent ` + key + `"}}]}`, "you sent [secret]"},
		{http.StatusUnauthorized, "wrong key " + key, "check api_key"},
		{http.StatusTemporaryRedirect, "", "307"},
		{http.StatusOK, "<html>" + key, "no chat completion"},
		{http.StatusOK, strings.Repeat(" ", 2<<20), "over 1 MiB"},
	} {
		endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+key {
				t.Errorf("a request for %s, with %v", r.URL, r.Header)
			}
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}))
		client := &model.Client{BaseURL: endpoint.URL + "/v1/", APIKey: key, Name: "small"}
		answer, err := client.Ask(t.Context(), "", "")
		endpoint.Close()
		var shown strings.Builder
		fmt.Fprintf(&shown, "%v %v %#v", answer, err, client)
		slog.New(slog.NewJSONHandler(&shown, nil)).Info("", "client", client)
		if !strings.Contains(shown.String(), c.want) || strings.Contains(shown.String(), key) {
			t.Errorf("want %q and no key in %s", c.want, &shown)
		}
	}
}
