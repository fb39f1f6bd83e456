package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

// espai is the installed host, reached as an agent reaches it.
type espai struct {
	ctx  context.Context
	host *installed.Host
	tab  string
}

func startEspai(ctx context.Context, scratch string) (*espai, error) {
	program, err := installed.Build(ctx, "cmd/espai-host", scratch)
	if err != nil {
		return nil, err
	}
	host, err := installed.Start(ctx, program, installed.Home(filepath.Join(scratch, "home")), testbrowser.Options{})
	return &espai{ctx: ctx, host: host}, err
}

func (e *espai) close() error { return e.host.Chrome.Close() }

func (e *espai) call(method, path string, args map[string]any) (string, error) {
	var body []byte
	if args != nil {
		body, _ = json.Marshal(args) // strings and flags
	}
	request, err := http.NewRequestWithContext(e.ctx, method, e.host.URL()+path, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header = http.Header{"X-Espai": {"1"}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %.300s", path, reply)
	}
	return string(reply), err
}

func (e *espai) open(url string, active bool) (string, error) {
	reply, err := e.call(http.MethodPost, "/tabs", map[string]any{"url": url, "active": active})
	var opened struct{ ID int }
	if err == nil {
		err = json.Unmarshal([]byte(reply), &opened)
	}
	return fmt.Sprint("/tabs/", opened.ID), err
}

func (e *espai) do(verb, argument string) (reply string, took time.Duration, err error) {
	began := time.Now()
	switch verb {
	case "open":
		if e.tab != "" {
			_, err = e.call(http.MethodDelete, e.tab, nil)
		}
		if err == nil {
			e.tab, err = e.open(argument, true)
		}
	case "eval":
		reply, err = e.call(http.MethodPost, e.tab+"/eval", map[string]any{"js": "return " + argument})
		took = time.Since(began)
		var result struct{ Value any }
		err = errors.Join(err, json.Unmarshal([]byte(reply), &result))
		return fmt.Sprint(result.Value), took, err
	case "outline":
		reply, err = e.call(http.MethodGet, e.tab+"/snapshot?max=0", nil)
	case "click", "look":
		reply, err = e.call(http.MethodPost, e.tab+"/click", map[string]any{"sel": "#go", "changes": verb == "look"})
	case "type":
		reply, err = e.call(http.MethodPost, e.tab+"/type", map[string]any{"sel": "#note", "text": argument, "clear": true, "changes": false})
	case "screenshot":
		reply, err = e.call(http.MethodGet, e.tab+"/screenshot", nil)
	}
	return reply, time.Since(began), err
}

// growth compares the outlines of a table of 50,000 elements and one of 5,000.
func (e *espai) growth(site *testbrowser.Site) (float64, error) {
	var medians []time.Duration
	for _, elements := range []int{5000, 50_000} {
		_, _, err := e.do("open", site.Page(table(elements)))
		times := make([]time.Duration, 5)
		for i := 0; i < len(times) && err == nil; i++ {
			_, times[i], err = e.do("outline", "")
		}
		if err != nil {
			return 0, err
		}
		slices.Sort(times)
		medians = append(medians, times[len(times)/2])
	}
	_, _, err := e.do("open", "about:blank")
	return float64(medians[1]) / float64(medians[0]), err
}

func (e *espai) residentMB() float64 {
	out, _ := exec.CommandContext(e.ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(e.host.PID)).Output() // 0 shows that it failed
	kb, _ := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	return kb * 1024 / 1e6
}

// busyMB returns the most that the host holds while 20 tabs fetch and log, and are read and clicked all at once.
func (e *espai) busyMB(site *testbrowser.Site) (most float64, err error) {
	data := site.File("/data", "application/json", `{"rows":"`+strings.Repeat("x", 5000)+`"}`)
	url := site.Page(formPage + article(60) + `<script>let n = 0; setInterval(() => { fetch("` + data + `?" + n++).then((r) => r.json()); console.log("tick", n) }, 250)</script>`)
	var mu sync.Mutex
	var wg sync.WaitGroup
	for range 20 {
		tab, openErr := e.open(url, false)
		wg.Go(func() {
			failure := openErr
			for i := 0; i < 10 && failure == nil; i++ {
				_, failure = e.call(http.MethodPost, tab+"/click", map[string]any{"sel": "#go", "timeout_ms": 60_000})
				for _, read := range []string{"/snapshot?max=0", "/network?body=0:200", "/console", "/screenshot"} {
					_, readErr := e.call(http.MethodGet, tab+read, nil)
					failure = errors.Join(failure, readErr)
				}
				resident := e.residentMB()
				mu.Lock()
				most, err = max(most, resident), errors.Join(err, failure)
				mu.Unlock()
			}
		})
	}
	wg.Wait()
	return most, err
}
