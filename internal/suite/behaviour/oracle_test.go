package behaviour

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

// oracleRoles are Chromium's roles for interactive nodes, with the outline's word for each.
var oracleRoles = map[string]string{
	"DisclosureTriangle": "button", "Date": "textbox", "DateTime": "textbox", "InputTime": "textbox", "ColorWell": "textbox",
	"doc-noteref": "link", "doc-backlink": "link", "doc-biblioref": "link",
	"button": "", "link": "", "checkbox": "", "radio": "", "switch": "", "textbox": "", "searchbox": "", "combobox": "",
	"listbox": "", "slider": "", "spinbutton": "", "tab": "", "treeitem": "", "menuitem": "", "menuitemcheckbox": "", "menuitemradio": "",
}

var outlineLine = regexp.MustCompile(`(?m)^ *\[(\d+)\] (\w+)(?: ("(?:[^"\\]|\\.)*"))?`)

// consultOracle compares the outline with Chromium's own accessibility tree, and lists where they differ.
func consultOracle(t *testing.T, h *testhost.Host, tab *testhost.Tab) (total int, differences []string) {
	t.Helper()
	ctx := testbrowser.Context(t)
	session, err := h.Browser.Tab(ctx, tab.ID)
	if err != nil {
		t.Fatal(err)
	}
	call := func(method string, params map[string]any, result any) {
		t.Helper()
		if err := session.Call(ctx, method, params, result); err != nil {
			t.Fatal(method, err)
		}
	}
	type value struct {
		Value string `json:"value"`
	}
	var tree struct {
		Nodes []struct {
			Ignored bool  `json:"ignored"`
			Role    value `json:"role"`
			Name    value `json:"name"`
			Node    int   `json:"backendDOMNodeId"`
		} `json:"nodes"`
	}
	call("Accessibility.getFullAXTree", nil, &tree)
	call("DOM.getDocument", nil, nil)
	var want []string
	var nodes []int
	for _, node := range tree.Nodes {
		if role, interactive := oracleRoles[node.Role.Value]; interactive && !node.Ignored && node.Node != 0 {
			want, nodes = append(want, describe(cmp.Or(role, node.Role.Value), node.Name.Value)), append(nodes, node.Node)
		}
	}
	var pushed struct {
		IDs []int `json:"nodeIds"`
	}
	call("DOM.pushNodesByBackendIdsToFrontend", map[string]any{"backendNodeIds": nodes}, &pushed)
	for i, id := range pushed.IDs {
		// The parts of a date field are the browser's own, and cannot be marked.
		if session.Call(ctx, "DOM.setAttributeValue", map[string]any{"nodeId": id, "name": "oracle", "value": strconv.Itoa(i)}, nil) == nil {
			total++
		}
	}

	lines := map[string]string{}
	for _, match := range outlineLine.FindAllStringSubmatch(tab.Get("snapshot?max=0").OK().Body, -1) {
		name, _ := strconv.Unquote(match[3])
		lines[match[1]] = describe(match[2], name)
	}
	var marked struct {
		Items []struct {
			Ref        int
			Attributes struct{ Oracle string }
		}
	}
	tab.Get("query?sel=[oracle]&limit=100000").Decode(&marked)
	if len(marked.Items) != total {
		t.Errorf("query finds %d of %d marked elements", len(marked.Items), total)
	}
	for _, item := range marked.Items {
		i, _ := strconv.Atoi(item.Attributes.Oracle)
		if got := lines[strconv.Itoa(item.Ref)]; got != want[i] {
			differences = append(differences, fmt.Sprintf("got %s, want %s", cmp.Or(got, "no line"), want[i]))
		}
	}
	return total, differences
}

// describe evens out spacing, which is the only freedom that the rules leave.
func describe(role, name string) string {
	return fmt.Sprintf("%s %q", role, strings.Join(strings.Fields(name), " "))
}

func TestRolesAndNamesAgreeWithChromium(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		html, err := os.ReadFile("testdata/names.html")
		if err != nil {
			t.Fatal(err)
		}
		total, differences := consultOracle(t, h, page(t, h, string(html)))
		if total < 50 || len(differences) > 0 {
			t.Errorf("of %d controls, these differ:\n%s", total, strings.Join(differences, "\n"))
		}
		// ESPAI_PAGES names a folder of saved pages, NAME.html.gz, to hold to 98% as well.
		if folder := os.Getenv("ESPAI_PAGES"); folder != "" {
			consultOnSavedPages(t, h, folder)
		}
	})
}

func consultOnSavedPages(t *testing.T, h *testhost.Host, folder string) {
	files, _ := filepath.Glob(filepath.Join(folder, "*.html.gz"))
	all, differing := 0, 0
	for _, file := range files {
		total, differences := consultOracle(t, h, h.Open(t, handle(h, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			w.Header().Set("Content-Encoding", "gzip")
			w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:")
			data, _ := os.ReadFile(file)
			_, _ = w.Write(data)
		})))
		all, differing = all+total, differing+len(differences)
		t.Logf("%s: %d of %d differ\n%.1500s", filepath.Base(file), len(differences), total, strings.Join(differences, "\n"))
	}
	if t.Logf("%d of %d differ", differing, all); all == 0 || differing*50 > all {
		t.Error("under 98% agree")
	}
}
