// Package environment_test tests routes, emulation, storage and exports by their effect, on both transports.
package environment_test

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

var extension, pipe *testhost.Host

type args = map[string]any

func api(b *browser.Browser) http.Handler { return httpapi.New(b, nil) }

func options(via testbrowser.Via) testbrowser.Options {
	return testbrowser.Options{Via: via, Flags: []string{
		// Cookies need more host names than two. They all lead to loopback.
		"--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
		"--enable-features=WebMCP,WebMCPTesting,DevToolsWebMCPSupport",
	}}
}

func TestMain(m *testing.M) {
	if testbrowser.Short() {
		return // the tests here share a browser
	}
	var err error
	if extension, err = testhost.Start(options(testbrowser.Extension), api); err != nil {
		log.Fatal(err)
	}
	code := 1
	if pipe, err = testhost.Start(options(testbrowser.Pipe), api); err == nil {
		code = m.Run()
		err = pipe.Close()
	}
	if err := errors.Join(err, extension.Close()); err != nil {
		log.Fatal(err)
	}
	os.Exit(code)
}

// onBoth runs a test on each transport, with a site of its own.
func onBoth(t *testing.T, test func(*testing.T, *testhost.Host, *site)) {
	for name, h := range map[string]*testhost.Host{"extension": extension, "pipe": pipe} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, h, newSite(t))
		})
	}
}

// site has a page with a worker and a cross-site frame, which has a worker too.
type site struct {
	*testbrowser.Site
	page string
}

// In that page, everywhere(code) evaluates code in all four, and returns the four values.
const everywhere = `<script>
const ask = (to, code) => new Promise((resolve) => {
	const { port1, port2 } = new MessageChannel();
	port1.onmessage = (e) => resolve(e.data);
	to.postMessage(code, { transfer: [port2], targetOrigin: "*" });
});
const worker = new Worker("/worker.js");
const here = async (code) => [await (0, eval)(code), await ask(worker, code)];
onmessage = async (e) => e.ports[0].postMessage(await here(e.data));
const everywhere = async (code) => [...await here(code), ...await ask(frames[0], code)];
</script>`

func newSite(t *testing.T) *site {
	s := &site{Site: testbrowser.NewSite(t)}
	s.File("/worker.js", "text/javascript", `const early = globalThis.mark; onmessage = async (e) => e.ports[0].postMessage(await (0, eval)(e.data))`)
	early := `<meta name=viewport content="width=device-width"><script>const early = globalThis.mark</script>`
	frame := s.CrossSite(s.PageAt("/frame", early+"inner words"+everywhere))
	s.page = s.PageAt("/top", early+everywhere+`outer words<iframe allow=tools src="`+frame+`"></iframe>`)
	s.HandleFunc("/echo/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "*")
		fmt.Fprint(w, r.Header.Get(strings.TrimPrefix(r.URL.Path, "/echo/")))
	})
	return s
}

// on returns the site's origin under another host name.
func (s *site) on(host string) string { return strings.Replace(s.URL(""), "127.0.0.1", host, 1) }

// allShow requires one value in the page, the frame and both workers.
func allShow(t *testing.T, tab *testhost.Tab, code, want string) {
	t.Helper()
	tab.Shows(fmt.Sprintf("await everywhere(%q)", code), "["+strings.Repeat(want+",", 3)+want+"]")
}

// got is code that fetches a URL's text, or gives "failed".
func got(url string) string {
	return fmt.Sprintf(`fetch(%q).then((r) => r.text(), () => "failed")`, url)
}

func reload(tab *testhost.Tab) { tab.Post("navigate", args{"reload": true}).OK() }
