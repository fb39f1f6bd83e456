package main

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/host"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/registry"
)

//go:embed pages
var pages embed.FS

type args = map[string]any

// rig is a browser, its tabs and a host. The host is in this process, where its goroutines and memory can be counted.
type rig struct {
	chrome *testbrowser.Browser
	site   *httptest.Server
	client *http.Client
	url    string
	close  func() error

	desks  []*desk
	echoes atomic.Int64 // requests that the site has answered
	serial atomic.Int64
}

// desk is a tab that shows pages/desk.html.
type desk struct {
	*rig
	id    int
	name  string       // the page's title
	saves atomic.Int64 // clicks that were reported as done
}

func startRig(ctx context.Context, tabs int) (*rig, error) {
	chrome, err := testbrowser.Start(testbrowser.Options{Flags: []string{"--js-flags=--expose-gc"}})
	if err != nil {
		return nil, err
	}
	r := &rig{chrome: chrome, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	mux := http.NewServeMux()
	r.site = httptest.NewServer(mux)
	mux.Handle("/pages/", http.FileServerFS(pages))
	mux.HandleFunc("/echo", func(w http.ResponseWriter, request *http.Request) {
		r.echoes.Add(1)
		w.Header().Set("Content-Type", "text/plain")
		_, _ = io.WriteString(w, request.FormValue("text"))
	})

	b := browser.New(chrome.Transport, nil)
	serving, stop := context.WithCancel(ctx)
	ready, ended := make(chan string, 1), make(chan error, 1)
	go func() {
		defer close(ready)
		ended <- host.Serve(serving, httpapi.New(b, nil), &host.Options{
			Registry: registry.File(filepath.Join(chrome.Home, "espai.toml")),
			Ready:    func(in registry.Instance) { ready <- in.URL() },
			Close:    b.Close,
		})
	}()
	r.close = func() error {
		stop()
		defer r.site.Close()
		return errors.Join(<-ended, chrome.Close())
	}
	r.url = <-ready
	for range tabs {
		d, err := r.open(ctx)
		if err != nil {
			return nil, errors.Join(err, r.close())
		}
		r.desks = append(r.desks, d)
	}
	return r, nil
}

// token returns a text that no other call has, and that is no part of another's.
func (r *rig) token() string { return fmt.Sprintf("t%dz", r.serial.Add(1)) }

func (r *rig) open(ctx context.Context) (*desk, error) {
	d := &desk{rig: r, name: r.token()}
	reply, err := r.call(ctx, http.MethodPost, "/tabs", args{"url": r.site.URL + "/pages/desk.html#" + d.name}, d.name)
	if err != nil {
		return nil, err
	}
	var opened struct{ ID int }
	err = json.Unmarshal(reply, &opened)
	d.id = opened.ID
	return d, err
}

// call requires a success that holds each of parts.
func (r *rig) call(ctx context.Context, method, path string, body any, parts ...string) ([]byte, error) {
	var encoded bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&encoded).Encode(body); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 10*browser.DefaultTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, r.url+path, &encoded)
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"X-Espai": {"1"}, "Content-Type": {"application/json"}}
	response, err := r.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		return nil, errors.Join(err, fmt.Errorf("%s %s: %d %.300s", method, path, response.StatusCode, reply))
	}
	for _, part := range parts {
		if !bytes.Contains(reply, []byte(part)) {
			return nil, fmt.Errorf("%s %s: the reply lacks %q: %.300s", method, path, part, reply)
		}
	}
	return reply, nil
}

func (d *desk) path(command string) string { return fmt.Sprintf("/tabs/%d%s", d.id, command) }

func (d *desk) get(ctx context.Context, command string, parts ...string) error {
	_, err := d.call(ctx, http.MethodGet, d.path(command), nil, parts...)
	return err
}

func (d *desk) post(ctx context.Context, command string, body args, parts ...string) error {
	_, err := d.call(ctx, http.MethodPost, d.path(command), body, parts...)
	return err
}

func (d *desk) closeTab(ctx context.Context) error {
	_, err := d.call(ctx, http.MethodDelete, d.path(""), nil)
	return err
}

// ask calls one of the page's functions.
func ask[T any](ctx context.Context, d *desk, function string) (T, error) {
	var result struct{ Value T }
	reply, err := d.call(ctx, http.MethodPost, d.path("/eval"), args{"js": "return " + function + "()"})
	if err == nil {
		err = json.Unmarshal(reply, &result)
	}
	return result.Value, err
}
