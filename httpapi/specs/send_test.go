package specs_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

// testSend shares the browser of its caller.
func testSend(t *testing.T, h *testhost.Host) {
	type body = map[string]any
	file := make([]byte, 3<<20+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(file)
	var mu sync.Mutex
	var written []string
	tab := h.Open(t, h.Site.HandleFunc("/desk/", func(w http.ResponseWriter, r *http.Request) {
		_, signedOut := r.Cookie("desk")
		switch sent, _ := io.ReadAll(r.Body); {
		case r.URL.Path == "/desk/":
			http.SetCookie(w, &http.Cookie{Name: "desk", Value: "in", Path: "/desk/", HttpOnly: true})
			fmt.Fprint(w, `<!doctype html><input type=hidden name=_csrf value=form-token-1>
				<button onclick="fetch('api/notes', {headers: {'X-Desk-Nonce': 'header-token-1'}})">Load</button>`)
		case r.URL.Path == "/desk/expired":
			http.Redirect(w, r, "/desk/", http.StatusFound)
		case signedOut != nil || r.Header.Get("X-Desk-Nonce") != "header-token-1":
			w.WriteHeader(http.StatusForbidden)
		case r.URL.Path == "/desk/file":
			_, _ = w.Write(file)
		default:
			if mu.Lock(); r.Method != http.MethodGet {
				written = append(written, fmt.Sprint(r.Method, " ", r.RequestURI, " ", string(sent)))
			}
			mu.Unlock()
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"notes":[{"id":12345678901234567890,"echo":"header-token-1"}],"password":"kestrel9"}`)
		}
	}))
	tab.Post("send", body{"url": "api/notes"}).OK(`"ok":false`, `"status":403`, "since it loaded")
	tab.Post("click", body{"name": "Load"}).OK()
	tab.Post("send", body{"url": "api/notes", "headers": body{"X-Desk-Nonce": "wrong"}}).OK(`"status":403`)
	tab.Post("send", body{"url": "api/notes?page=2", "path": "/notes/0"}).OK(`"body":{"id":12345678901234567890,"echo":"***"}`)
	tab.Post("send", body{"url": "api/notes", "path": "/password"}).OK(`"ok":true`).Lacks("kestrel9")
	tab.Post("send", body{"url": "api/notes", "shape": true}).OK(`notes:[1×{id:number,echo:string}]`)

	for _, write := range []body{{"url": "api/notes", "json": body{}}, {"url": "api/notes/1/delete"}, {"url": "api/notes?_method=PUT"}, {"url": "?action=delete"}} {
		tab.Post("send", write).Is(http.StatusUnprocessableEntity, "confirm")
	}
	tab.Post("send", body{"url": "http://elsewhere.test/"}).Is(http.StatusUnprocessableEntity, "nothing was sent")
	tab.Post("send", body{"url": "api/notes", "headers": body{"Cookie": "a=b"}}).Is(http.StatusBadRequest, "only the browser")
	tab.Post("send", body{"method": "put", "url": "/desk/api/tags?a=1", "json": []int{1}, "confirm": true}).OK(`"ok":true`)
	tab.Post("send", body{"url": "api/tags", "form": body{"name": "a&b", "n": []int{1, 2}}, "confirm": true}).OK(`"ok":true`)
	if mu.Lock(); !slices.Equal(written, []string{"PUT /desk/api/tags?a=1 [1]", "POST /desk/api/tags _csrf=form-token-1&n=1&n=2&name=a%26b"}) {
		t.Errorf("the server got %q", written)
	}
	mu.Unlock()

	path := filepath.Join(t.TempDir(), "report.pdf")
	tab.Post("send", body{"url": "expired", "save": path}).OK(`"ok":false`, "nothing was saved")
	tab.Post("send", body{"url": "file", "save": path}).OK(`"ok":true`, fmt.Sprint(`"bytes":`, len(file)))
	tab.Post("send", body{"url": "api/notes", "save": path}).Is(http.StatusUnprocessableEntity, "overwrite")
	if saved, err := os.ReadFile(path); err != nil || !bytes.Equal(saved, file) {
		t.Errorf("the file has %d bytes, and is not what was served: %v", len(saved), err)
	}
}
