package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

// A user has espai installed, a browser that has started it, a repository, and a hosted tier.
type user struct {
	*installed.Host
	api                 testhost.Client
	program, repository string
	site                *testbrowser.Site
	version, writes     atomic.Int32
}

func (u *user) command(t *testing.T, args ...string) *exec.Cmd {
	cmd := u.Home.Command(t.Context(), u.program, args...)
	cmd.Dir = u.repository
	return cmd
}

func (u *user) run(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	cmd := u.command(t, append([]string{"directory"}, args...)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), t.Output()
	out, err := cmd.Output()
	noError(t, err)
	return string(out)
}

func noError(t *testing.T, err error) {
	t.Helper()
	terminal{T: t}.must(err)
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in\n%s", part, text)
		}
	}
}

func newUser(t *testing.T, program string) *user {
	const token = "a-token-of-some-length"
	u := &user{program: program, repository: t.TempDir(), site: testbrowser.NewSite(t)}
	noError(t, os.Mkdir(filepath.Join(u.repository, ".git"), 0o700))
	var err error
	u.Host, err = installed.Start(testbrowser.Context(t), u.program, installed.Home(t.TempDir()), testbrowser.Options{})
	noError(t, err)
	t.Cleanup(func() { u.Chrome.Close() })
	u.api = testhost.Client{URL: u.URL()}

	server := u.command(t, "directory", "serve", "--listen", "127.0.0.1:0")
	server.Env = append(server.Env, "ESPAI_DIRECTORY_TOKEN="+token)
	out, err := server.StdoutPipe()
	noError(t, err)
	noError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has ended it
	address, err := bufio.NewReader(out).ReadString('\n')
	noError(t, err)
	noError(t, os.WriteFile(filepath.Join(string(u.Home), "espai", "settings.toml"),
		fmt.Appendf(nil, "[directory]\nurl = %q\ntoken = %q\n", strings.TrimSpace(address), token), 0o600))

	u.site.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		base := fmt.Sprintf("/api/v%d/notes", u.version.Load()+1)
		switch body, _ := io.ReadAll(r.Body); {
		case r.URL.Path == "/":
			fmt.Fprintf(w, `<!doctype html><form aria-label="New note"><label>Text <input name=text required></label><button>Add</button></form><script>
				fetch(%[1]q + "/1").then(r => r.text());
				document.forms[0].onsubmit = async event => {
					event.preventDefault();
					const reply = await fetch(%[1]q, {method: "POST", body: JSON.stringify({text: event.target.text.value})});
					document.body.append(await reply.text());
				}</script>`, base)
		case strings.HasPrefix(r.URL.Path, base):
			if r.Method == http.MethodPost {
				u.writes.Add(1)
			}
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"path":%q,"got":%q}`, r.URL.Path, body)
		default:
			http.NotFound(w, r)
		}
	})
	return u
}

func useTheDirectory(t *testing.T, program string) {
	u := newUser(t, program)
	t.Run("specs", u.sharesSpecs)
	t.Run("MCP", u.offersTools)
	t.Run("API maps", u.replaysAndHeals)
}

func (u *user) sharesSpecs(t *testing.T) {
	page := u.site.URL("/")
	holds(t, u.run(t, "", "lookup", page), `"source": "scout"`)
	tab := u.api.Open(t, page)
	var found struct{ Entries []map[string]any }
	tab.Get("lookup").OK(`"source":"scout"`).Decode(&found)
	tab.Get("lookup?max=1").OK("only named").Lacks(`"act"`)

	var saved struct{ ID, Dir string }
	u.api.Do(t, "POST", "/directory_save", map[string]any{"entry": found.Entries[0]}).Decode(&saved)
	if want := filepath.Join(string(u.Home), "espai", "directory"); saved.Dir != want {
		t.Errorf("the browser's host saved in %s, want %s", saved.Dir, want)
	}
	tab.Get("lookup").OK(`"source":"local"`)
	u.api.Do(t, "GET", "/directory_list", nil).OK(saved.ID, `"risk":"high"`)
	u.api.Do(t, "GET", "/directory_list?repository=here", nil).Is(400, "absolute")
	u.api.Do(t, "GET", "/directory_list?hosted=1", nil).OK(`"items":[]`)
	u.api.Do(t, "POST", "/directory_publish", map[string]any{"name": saved.ID}).OK()

	holds(t, u.run(t, "", "lookup", page), `"source": "hosted"`)
	if got := u.run(t, "", "list"); got != "" {
		t.Errorf("the repository has %s", got)
	}
	holds(t, u.run(t, u.run(t, "", "get", "--hosted", saved.ID), "save", "-"), saved.ID)
	holds(t, u.run(t, "", "lookup", page), `"source": "local"`)
	holds(t, u.run(t, "", "publish", saved.ID), saved.ID)
	_, err := os.Stat(filepath.Join(u.repository, ".unsurf", "directory", saved.ID+".json"))
	noError(t, err)
}

func (u *user) offersTools(t *testing.T) {
	u.run(t, fmt.Sprintf(`{"version":"v0","name":"add_note","description":"Adds a note.","risk":"low","target":{"url":%q},
		"inputSchema":{"type":"object","properties":{"text":{"type":"string"},"confirm":{"type":"boolean","default":true}},"required":["text"]},
		"act":[{"op":"fill","target":{"role":"textbox","name":"Text"},"value":"{{text}}"},{"op":"submit","target":{"role":"button","name":"Add"}}],
		"assert":[{"kind":"textPresent","value":"{{text}}"}]}`, u.site.URL("/")), "save", "-")
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: u.command(t, "mcp")}, nil)
	noError(t, err)
	defer session.Close()
	tools, err := session.ListTools(t.Context(), nil)
	noError(t, err)
	listed, _ := json.Marshal(tools)
	holds(t, string(listed), `"spec_add_note"`, "High risk", `"required":["args","confirm"]`)
	calls := func(tool, args string, fails bool, part string) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
		noError(t, err)
		if text := result.Content[0].(*sdk.TextContent).Text; result.IsError != fails || !strings.Contains(text, part) {
			t.Errorf("%s %s: %s", tool, args, text)
		}
	}
	calls("spec_add_note", `{"args":{"text":"water ferns","confirm":true}}`, true, "confirm")
	calls("spec_add_note", `{"text":"water ferns","confirm":true}`, true, `in the object "args"`)
	calls("spec_add_note", `{"args":{"text":"water ferns"},"confirm":true}`, false, `"status":"pass"`)
	calls("directory", `{"command":"list"}`, false, "add_note")
	if got := u.writes.Swap(0); got != 1 {
		t.Errorf("the site got %d writes, want 1", got)
	}
}

func (u *user) replaysAndHeals(t *testing.T) {
	holds(t, u.run(t, "", "lookup", "--api", u.site.URL("/")), `"/api/v1/notes/{noteId}"`)
	tab := u.api.Open(t, u.site.URL("/"))
	tab.Post("type", `{"name":"Text","text":"private words","submit":true}`).OK()
	tab.Post("wait", `{"network_idle":true}`).OK()
	const read, write = `{"operation":"get_notes_by_id","args":{"noteId":5}}`, `{"operation":"post_notes","args":{"body":{"text":"hi"}}`
	tab.Post("replay", read).OK(`"ok":true`, `"path":"/api/v1/notes/5"`)
	tab.Post("replay", write+`,"confirm":true}`).Is(400, `POST /api/v1/notes`)
	tab.Post("replay", `{"operation":"get_nots"}`).Is(422, "none is saved", "nearest")

	var m map[string]any
	tab.Post("scout", `{"traffic":true}`).OK(`GET /api/v1/notes/{noteId} (get_notes_by_id)`).Lacks("private", "responses")
	tab.Post("scout", `{"traffic":true,"full":true}`).OK(`"openapi":"3.1.0"`).Lacks("private").Decode(&m)
	u.api.Do(t, "POST", "/directory_save", map[string]any{"entry": m}).OK()
	tab.Post("replay", write+"}").Is(422, "confirm")
	tab.Post("replay", write+`,"confirm":true}`).OK(`"ok":true`, "hi")
	if got := u.writes.Swap(0); got != 2 {
		t.Errorf("the site got %d writes, want the page's and one more", got)
	}

	u.version.Add(1)
	tab.Post("replay", read).OK(`"ok":false`, `"status":404`)
	tab.Post("navigate", `{"reload":true}`).OK()
	tab.Post("wait", `{"network_idle":true}`).OK()
	var patch struct{ Map map[string]any }
	tab.Post("heal", read).OK(`"to":"/api/v2/notes/{noteId}"`, `"verified":true`).Decode(&patch)
	tab.Post("heal", map[string]any{"operation": "get_notes_by_id", "repository": u.repository}).Is(422, "none is saved")
	tab.Post("replay", map[string]any{"map": patch.Map, "operation": "get_notes_by_id", "args": map[string]any{"noteId": 6}}).OK(`"path":"/api/v2/notes/6"`)
}
