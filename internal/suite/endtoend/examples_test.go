package endtoend

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
	"github.com/espai/espai/registry"
)

func build(t *testing.T, example string) string {
	t.Helper()
	path, err := installed.Build(t.Context(), "examples/"+example, t.TempDir())
	must.Do(t, err)
	return path
}

func TestTheDemo(t *testing.T) {
	t.Parallel()
	out, err := exec.CommandContext(t.Context(), "../../../examples/curl/demo.sh").CombinedOutput()
	if err != nil || !strings.Contains(string(out), `status \"0 left\"`) {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestTheLibraryExample(t *testing.T) {
	t.Parallel()
	output(t, installed.Home(t.TempDir()), append([]string{build(t, "library")}, testbrowser.QuietFlags()...), `textbox "Item"`, `listitem "rye bread"`)
}

func TestTheCustomHostLivesBesideTheStockOne(t *testing.T) {
	t.Parallel()
	home := installed.Home(t.TempDir())
	must.Do(t, home.Install(t.Context(), build(t, "customhost")))
	ctx := testbrowser.Context(t)
	custom := filepath.Join(string(home), "espai", "hosts", "com.example.reader", "extension")
	h, err := installed.Start(ctx, program, home, testbrowser.Options{Extensions: []string{custom}})
	must.Do(t, err)
	t.Cleanup(func() { h.Chrome.Close() })
	client := func(stock bool) testhost.Client {
		in, err := home.Await(ctx, func(in registry.Instance) bool { return stock == (in.Origin == extension.Origin(extension.ID)) })
		must.Do(t, err)
		return testhost.Client{URL: in.URL()}
	}
	tab, reader := client(true).Open(t, testbrowser.NewSite(t).Page("Tea for two, and two for tea <button>Pour</button>")), client(false)
	if hosts, err := home.Registry().List(ctx); err != nil || hosts[0].URL() != client(true).URL {
		t.Errorf("the stock host is not the first of %+v: %v", hosts, err)
	}
	reader.Do(t, "GET", "/", nil).OK("…/mentions?word=tea").Lacks("…/click", "/eval")
	reader.Do(t, "GET", tab.Path("mentions?word=TEA"), nil).OK(`{"count":2}`)
	reader.Do(t, "GET", tab.Path("snapshot"), nil).OK(`button "Pour"`)
	reader.Do(t, "POST", tab.Path("click"), `{"name":"Pour"}`).Is(404)
	reader.Do(t, "POST", "/cmd", fmt.Sprintf(`{"tab_id":%d,"command":"click","args":{"name":"Pour"}}`, tab.ID)).Is(400)
}
