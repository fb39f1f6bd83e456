package mcp_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	_ "image/png"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
	"github.com/espai/espai/registry"
)

// client is the TypeScript SDK's client, on espai-host mcp.
type client struct {
	t    *testing.T
	node *exec.Cmd
	in   io.WriteCloser
	out  *json.Decoder
}

func startClient(t *testing.T, home, program string) *client {
	t.Helper()
	node := exec.Command("node", slices.Concat([]string{"testdata/client.mjs", program, "mcp", "--"}, testbrowser.QuietFlags())...)
	node.Env, node.Stderr = append(os.Environ(), testbrowser.Env(home)...), os.Stderr
	in, err := node.StdinPipe()
	must.Do(t, err)
	out, err := node.StdoutPipe()
	must.Do(t, err)
	must.Do(t, node.Start())
	c := &client{t, node, in, json.NewDecoder(out)}
	t.Cleanup(c.close)
	return c
}

func (c *client) close() {
	if c.in.Close() == nil && c.node.ProcessState == nil {
		must.Do(c.t, c.node.Wait())
	}
}

func (c *client) ask(line string, result any) {
	c.t.Helper()
	fmt.Fprintln(c.in, line)
	must.Do(c.t, c.out.Decode(result))
}

type toolResult struct {
	IsError bool
	Misfit  string
	Content []struct {
		Text string
		Data []byte
	}
}

// call requires an outcome, and texts that hold each of parts.
func (c *client) call(fails bool, tool, args string, parts ...string) toolResult {
	c.t.Helper()
	var result toolResult
	c.ask(fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, args), &result)
	var texts []string
	for _, content := range result.Content {
		texts = append(texts, content.Text)
	}
	all := strings.Join(texts, "\n")
	if result.IsError != fails || result.Misfit != "" {
		c.t.Fatalf("%s %s: isError is %v: %s %s", tool, args, result.IsError, all, result.Misfit)
	}
	for _, part := range parts {
		if !strings.Contains(all, part) {
			c.t.Errorf("%s %s lacks %q: %s", tool, args, part, all)
		}
	}
	return result
}

func (c *client) ok(tool, args string, parts ...string) toolResult {
	c.t.Helper()
	return c.call(false, tool, args, parts...)
}

// awaitHosts returns the registry's hosts once they are as wanted.
func awaitHosts(t *testing.T, home string, wanted func([]registry.Instance) bool) []registry.Instance {
	t.Helper()
	ctx := testbrowser.Context(t)
	for range time.Tick(20 * time.Millisecond) {
		hosts, err := registry.File(filepath.Join(home, "espai.toml")).List(ctx)
		if must.Do(t, err); wanted(hosts) {
			return hosts
		}
		must.Do(t, ctx.Err())
	}
	return nil
}

func one(hosts []registry.Instance) bool { return len(hosts) == 1 }

const shop = `<title>Shop</title><article><h1>Kettles</h1><p>All our kettles boil water.</p></article>
	<input type=password aria-label=PIN><button onclick="this.textContent++; fetch('/basket'); console.log('added')">0</button>
	<ul><li>red<li>blue</ul><div style="height:4000px"></div>`

func TestWithTheTypeScriptClient(t *testing.T) {
	testbrowser.Need(t)
	program := filepath.Join(t.TempDir(), "espai-host.exe")
	if output, err := exec.Command("go", "build", "-o", program, "../../cmd/espai-host").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	site := testbrowser.NewSite(t)
	page := site.Page(shop)
	site.File("/basket", "application/json", `{"items":1}`)
	site.HandleFunc("/engine/", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"type":"search","web":{"results":[{"title":"About %s","url":%q}]}}`, r.FormValue("q"), page)
	})

	t.Run("through the extension", func(t *testing.T) {
		home := t.TempDir()
		install := exec.Command(program, "install", "--user-data-dir", testbrowser.ProfileDir(home))
		install.Env = append(os.Environ(), testbrowser.Env(home)...)
		must.Do(t, os.MkdirAll(testbrowser.ProfileDir(home), 0o700))
		must.Do(t, install.Run())
		must.Do(t, os.WriteFile(filepath.Join(home, "espai", "settings.toml"), fmt.Appendf(nil,
			"[search]\nprovider = 'brave'\n[search.brave]\napi_key = 'k'\nbase_url = %q\n[search.duckduckgo]\ndisabled = true\n", site.URL("/engine")), 0o600))
		testbrowser.New(t, testbrowser.Options{InstalledHome: home})
		first := awaitHosts(t, home, one)[0]
		curl := testhost.Client{URL: first.URL()}
		if guide := curl.Do(t, http.MethodGet, "/", nil).OK("markdown"); len(guide.Body) > 10_240 {
			t.Errorf("the stock host's guide has %d bytes", len(guide.Body))
		}
		c := startClient(t, home, program)
		checkList(t, c)
		useEveryTool(t, c, curl, page)

		process, err := os.FindProcess(first.PID)
		must.Do(t, err)
		must.Do(t, process.Kill())
		awaitHosts(t, home, func(hosts []registry.Instance) bool { return one(hosts) && hosts[0].PID != first.PID })
		c.call(true, "observe", `{}`, "no current tab")
		c.ok("tabs", `{}`, page)
		c.ok("navigate", `{"url":"`+page+`"}`, "Shop")
		c.ok("tabs", `{"command":"close"}`)
		c.call(true, "observe", `{}`, "no current tab")
	})

	t.Run("with no host", func(t *testing.T) {
		home := t.TempDir()
		c := startClient(t, home, program)
		c.ask("null", new(any))
		if _, err := os.Stat(filepath.Join(home, "espai.toml")); err == nil {
			t.Error("listing the tools launched a browser")
		}
		c.ok("navigate", `{"url":"`+page+`"}`, "Shop")
		c.ok("act", `{"name":"0"}`, `button \"1\"`)
		launched := awaitHosts(t, home, one)[0]
		testhost.Client{URL: launched.URL()}.Do(t, http.MethodGet, "/tabs", nil).OK(page)
		c.close()
		awaitHosts(t, home, func(hosts []registry.Instance) bool { return len(hosts) == 0 })
	})
}

func checkList(t *testing.T, c *client) {
	var raw json.RawMessage
	c.ask("null", &raw)
	if t.Logf("the list has %d bytes", len(raw)); len(raw) >= 12_288 {
		t.Errorf("the list is too long: %s", raw)
	}
	var list struct{ Tools []struct{ Name string } }
	must.Do(t, json.Unmarshal(raw, &list))
	if got := fmt.Sprint(list.Tools); got != "[{act} {emulate} {extract} {find} {inspect} {navigate} {observe} {run} {screenshot} {tabs} {wait}]" {
		t.Errorf("the tools are %s", got)
	}
}

func useEveryTool(t *testing.T, c *client, curl testhost.Client, page string) {
	c.call(true, "observe", `{}`, "no current tab")
	c.ok("navigate", `{"url":"`+page+`"}`, `"title":"Shop"`, `POST /cmd {"command":"open"`)
	c.ok("observe", `{}`, `button "0"`)
	var found struct{ Items []struct{ Ref int } }
	must.Do(t, json.Unmarshal([]byte(c.ok("find", `{"command":"locate","role":"button"}`).Content[0].Text), &found))
	clicked := c.ok("act", fmt.Sprintf(`{"ref":%d}`, found.Items[0].Ref), `button \"1\"`)
	curl.Do(t, http.MethodPost, "/cmd", strings.TrimPrefix(clicked.Content[1].Text, "POST /cmd ")).OK(`button \"2\"`)
	c.ok("wait", `{"for":"response","url":"basket"}`, `"status":200`)

	filled := c.ok("act", `{"command":"fill","fields":[{"name":"PIN","text":"hunter2"}]}`, "••••")
	typed := c.ok("act", `{"command":"type","name":"PIN","text":"hunter3"}`)
	if all := fmt.Sprint(filled, typed); strings.Contains(all, "hunter") {
		t.Errorf("a password came back: %s", all)
	}
	c.ok("act", `{"command":"scroll","by":[0,-9999]}`)
	c.call(true, "act", `{"ref":999}`, `"error":"gone"`)
	c.call(true, "act", `{"command":"type","ref":1}`, "# type", "`submit`")

	c.ok("find", `{"q":"boil"}`, "All our kettles")
	c.ok("extract", `{}`, "# Kettles")
	c.ok("extract", `{"command":"collect","sel":"li","max":2}`, "blue")
	c.ok("extract", `{"command":"fetch","url":"`+page+`"}`, "boil water")
	c.ok("extract", `{"command":"search","query":"kettles"}`, "About kettles")
	c.ok("inspect", `{"filter":"basket","body":"0:50"}`, `{\"items\":1}`)
	c.ok("inspect", `{"command":"console"}`, "added")
	c.ok("emulate", `{"color_scheme":"dark"}`)
	c.ok("inspect", `{"command":"eval","js":"return matchMedia('(prefers-color-scheme: dark)').matches"}`, `"value":true`)
	c.ok("run", `{"command":"is_visible","args":{"sel":"h1"}}`, `"value":true`)
	c.ok("run", `{"command":"highlight","help":true}`, "duration_ms")
	c.call(true, "run", `{"command":"hilight","help":true}`, "highlight")

	size, _, err := image.DecodeConfig(bytes.NewReader(c.ok("screenshot", `{"full":true,"fit":9000}`).Content[0].Data))
	if must.Do(t, err); size.Height > 1600 || size.Height < 1590 {
		t.Errorf("the picture is %d×%d", size.Width, size.Height)
	}
}
