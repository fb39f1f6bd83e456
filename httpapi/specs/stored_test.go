package specs_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testhost"
)

// testStoredFiles runs what espai 0.1.0 wrote of shelf.html. Only the port in the files is changed.
func testStoredFiles(t *testing.T, h *testhost.Host) {
	const folder = "testdata/0.1.0/"
	type body = map[string]any
	page := h.Site.HandleFunc("/shelf/", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/shelf/" {
			http.ServeFile(w, r, folder+"shelf.html")
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"asked":%q}`, r.Method+" "+r.RequestURI)
	})
	moved := func(path string) json.RawMessage {
		data, err := os.ReadFile(path)
		must.Do(t, err)
		return regexp.MustCompile(`http://127\.0\.0\.1:\d+`).ReplaceAllLiteral(data, []byte(strings.TrimSuffix(page, "/shelf/")))
	}
	tab := h.Open(t, page)
	for _, name := range []string{"scouted", "recorded"} {
		tab.Post("run", body{"spec": moved(folder + name + ".json"), "args": body{"title": name}, "confirm": true}).OK(`"status":"pass"`)
		tab.Shows("document.querySelector('p').textContent", `"Added `+name+`"`)
	}
	tab.Post("replay", body{"map": moved(folder + "map.json"), "operation": "get_shelf_books_by_id", "args": body{"bookId": 9, "action": "view"}}).
		OK(`"ok":true`, "GET /shelf/api/books/9?action=view")

	// An entry's id holds its address, so the directory is read as it is, and its entries then run at the new port.
	repository := t.TempDir()
	must.Do(t, os.CopyFS(filepath.Join(repository, ".unsurf", "directory"), os.DirFS(folder+"directory")))
	h.Do(t, "GET", "/directory_list?repository="+url.QueryEscape(repository), nil).OK(`"name":"shelve_book"`, `"kind":"api"`).Lacks("notes")
	entries, err := filepath.Glob(folder + "directory/*.json")
	must.Do(t, err)
	repository = t.TempDir()
	for _, path := range entries {
		h.Do(t, "POST", "/directory_save", body{"entry": moved(path), "repository": repository}).OK()
	}
	h.Do(t, "POST", "/directory_run", body{"name": "shelve_book", "repository": repository, "tab": tab.ID, "args": body{"title": "Emma"}}).OK(`"status":"pass"`, "Added Emma")
	tab.Post("replay", body{"repository": repository, "operation": "post_shelf_books", "args": body{"body": body{"title": "Kim"}}, "confirm": true}).OK(`"ok":true`)
}
