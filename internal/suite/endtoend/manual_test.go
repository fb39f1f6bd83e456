package endtoend

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

// task matches a block of commands and, if one follows, the block that shows their output.
var task = regexp.MustCompile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?")

// The commands are read from the manual and run as pasted, with a site on loopback in place of the examples.
func TestTheManualsCommands(t *testing.T) {
	t.Parallel()
	h, api := start(t, testbrowser.Options{Headed: true}) // a headless browser has nobody to ask
	shop := startShop(t, api)
	local := strings.NewReplacer("https://shop.example", shop.URL(""), "https://example.com", shop.URL("/example"))
	folder := t.TempDir()
	run := func(page string, blocks int) {
		text, err := os.ReadFile("../../../docs/" + page + ".md")
		must.Do(t, err)
		tasks := task.FindAllStringSubmatch(local.Replace(strings.ReplaceAll(string(text), "\r\n", "\n")), blocks)
		if len(tasks) == 0 {
			t.Errorf("%s has no commands", page)
		}
		for _, block := range tasks {
			paste(t, h.Home, folder, block[1], block[2])
		}
	}

	run("recipes", -1)
	want := []string{"/order email=ann%40example.com&product=Kettle&wrap=on", "/api/coupon ", "/newsletter email=ann%40example.com", "/newsletter email=bob%40example.com"}
	if got := shop.received(); !slices.Equal(got, want) {
		t.Errorf("the shop received %q, want %q", got, want)
	}
	api.Do(t, http.MethodGet, "/tabs", nil).OK().Lacks(`"agent"`)

	for _, page := range []string{"cli", "api", "commands", "lists", "environment", "web", "cdp", "people", "security", "directory", "reliability"} {
		run(page, 1)
	}
}

// paste runs commands that must succeed, and print each line of shown. A … there stands for any text.
func paste(t *testing.T, home installed.Home, folder, commands, shown string) {
	t.Helper()
	cmd := home.Command(t.Context(), "bash", "-e", "-o", "pipefail", "-c", commands)
	cmd.Dir = folder
	cmd.Env = append(cmd.Env, "PATH="+filepath.Join(string(home), "espai")+string(os.PathListSeparator)+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	t.Logf("%s\n%s", commands, out)
	if err != nil {
		t.Errorf("those commands failed: %v", err)
	}
	for line := range strings.Lines(shown) {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(line)), "…", ".*")
		if !regexp.MustCompile(pattern).Match(out) {
			t.Errorf("their output lacks %q", line)
		}
	}
}

// shop is the site of the recipes.
type shop struct {
	*testbrowser.Site
	mu    sync.Mutex
	posts []string
}

func (s *shop) received() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.posts)
}

func (s *shop) accept(path string, status int, message string) {
	s.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a cut one fails the comparison
		s.mu.Lock()
		defer s.mu.Unlock()
		s.posts = append(s.posts, path+" "+string(body))
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"message":%q}`, message)
	})
}

func startShop(t *testing.T, api testhost.Client) *shop {
	t.Helper()
	s := &shop{Site: testbrowser.NewSite(t)}
	const post = `<p id=said role=status></p><script>
		const post = async (path, body) => said.textContent = (await (await fetch(path, {method: "POST", body})).json()).message;
		onsubmit = (e) => { e.preventDefault(); post(location.pathname, new URLSearchParams(new FormData(e.target))) };</script>`
	const email = `<form><label>Email <input name=email type=email></label>`

	s.PageAt("/example", `<title>Example Domain</title><h1>Example Domain</h1><p>For use in examples.<p><a href=/more>Learn more</a>`)
	s.PageAt("/more", `<title>Example Domains</title><h1>Example Domains</h1>`)

	// The page stands in for the user, who signs in once the question is there.
	s.PageAt("/account", `<h1>Sign in</h1><script>
		onload = () => fetch("/asked").then(() => document.body.innerHTML = "<h1>Your account</h1><button>Sign out</button>")</script>`)
	s.HandleFunc("/asked", func(_ http.ResponseWriter, r *http.Request) {
		_ = installed.Until(r.Context(), "a question", func() bool { // ask fails the test if there is none
			return strings.Contains(api.Do(t, http.MethodGet, "/tabs", nil).Body, `"asking":true`)
		})
	})

	s.PageAt("/order", email+`<label>Product <select name=product><option>Teapot<option>Kettle</select></label>
		<label><input type=checkbox name=wrap> Gift wrap</label><button>Order</button></form>`+post)
	s.accept("/order", http.StatusOK, "Thank you for your order")

	const table = `<table><thead><tr><th>Product<th>Left</thead><tbody>`
	s.PageAt("/stock", table+`<tr><td>Kettle<td>3<tr><td>Mug<td>40</table><a href=/stock2>Next</a>`)
	s.PageAt("/stock2", table+`<tr><td>Teapot<td>12<tr><td>Tray<td>7</table><button disabled>Next</button>`)

	s.PageAt("/cart", `<button onclick="post('/api/coupon')">Apply coupon</button>`+post)
	s.accept("/api/coupon", http.StatusUnprocessableEntity, "the coupon has expired")

	s.PageAt("/newsletter", email+`<button>Subscribe</button></form>`+post)
	s.accept("/newsletter", http.StatusOK, "You are on the list")
	return s
}
