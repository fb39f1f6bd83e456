//go:build linux

package apps

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

// args is a JSON object.
type args = map[string]any

// An agent works in one tab. A call that fails ends the job, which then logs the page's outline.
type agent struct {
	t            *testing.T
	client       testhost.Client
	tab          *testhost.Tab
	calls, bytes int
}

func open(t *testing.T, client testhost.Client, url string) *agent {
	t.Helper()
	a := &agent{t: t, client: client, tab: client.Open(t, url), calls: 1}
	t.Cleanup(func() {
		if !t.Failed() {
			return
		}
		if reply := a.tab.Get("snapshot"); reply.Status == http.StatusOK {
			t.Logf("the page at the end:\n%s", reply.Body)
		}
	})
	return a
}

func (a *agent) close() {
	a.t.Helper()
	a.client.Do(a.t, http.MethodDelete, a.tab.Path("")+"?force=1", nil).OK()
}

// do posts a command, and returns the reply.
func (a *agent) do(command string, body args) string {
	a.t.Helper()
	sent, _ := json.Marshal(body) // Post reports the error
	return a.check(command+" "+string(sent), a.tab.Post(command, body))
}

// get makes a read such as "snapshot?max=0".
func (a *agent) get(command string) string {
	a.t.Helper()
	return a.check(command, a.tab.Get(command))
}

func (a *agent) check(call string, reply testhost.Reply) string {
	a.t.Helper()
	a.calls++
	a.bytes += len(reply.Body)
	if reply.Status != http.StatusOK {
		a.t.Fatalf("%.300s: %d %.800s", call, reply.Status, reply.Body)
	}
	if *logCalls {
		a.t.Logf("%.300s\n%.2500s", call, reply.Body)
	}
	return reply.Body
}

// click presses the control that has a role and a name.
func (a *agent) click(role, name string) {
	a.t.Helper()
	a.do("click", args{"role": role, "name": name})
}

// await waits for a text, as long as an application may take to load.
func (a *agent) await(text string) {
	a.t.Helper()
	a.do("wait", args{"text": text, "timeout_ms": 50_000})
}

// ref waits for an outline line that a regular expression matches from its role on, and returns its ref.
// A group in the pattern gives the ref of a later line instead. Of several patterns, the earliest that matches counts.
func (a *agent) ref(patterns ...string) (ref int) {
	a.t.Helper()
	if poll(testbrowser.Context(a.t), func() bool {
		outline := a.get("snapshot?max=0")
		for _, pattern := range patterns {
			if match := regexp.MustCompile(`(?m)^ *\[(\d+)\] ` + pattern).FindStringSubmatch(outline); match != nil {
				ref, _ = strconv.Atoi(match[len(match)-1]) // digits
				return true
			}
		}
		return false
	}) != nil {
		a.t.Fatalf("the outline has no line like %q", patterns)
	}
	return ref
}

// value returns what a field or an editor holds.
func (a *agent) value(ref int) string {
	a.t.Helper()
	return decode[struct{ Value string }](a.t, a.get("get?what=value&ref="+strconv.Itoa(ref))).Value
}

// collect saves rows to a file, and returns what the file holds.
func (a *agent) collect(body args) (rows []map[string]any) {
	a.t.Helper()
	path := filepath.Join(a.t.TempDir(), "rows.jsonl")
	body["save"], body["timeout_ms"] = path, 50_000
	a.do("collect", body)
	saved, err := os.ReadFile(path)
	must.Do(a.t, err)
	for line := range strings.Lines(string(saved)) {
		rows = append(rows, decode[map[string]any](a.t, line))
	}
	return rows
}
