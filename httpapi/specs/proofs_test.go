package specs_test

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/httpapi/specs"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

// teaShop is a site with a login and two versions.
type teaShop struct {
	mu      sync.Mutex
	changed bool
	orders  []string
}

func (s *teaShop) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	user, signedOut := r.Cookie("user")
	switch name := r.PostFormValue("user"); {
	case name != "" && r.PostFormValue("word") == "kestrel "+name+"&9":
		http.SetCookie(w, &http.Cookie{Name: "user", Value: name, Path: "/tea/"})
		http.Redirect(w, r, "/tea/order", http.StatusSeeOther)
	case r.URL.Path == "/tea/login" || signedOut != nil:
		fmt.Fprint(w, `<h1>Welcome</h1><form method=post><label>User <input name=user required></label>
			<label>Password <input name=word type=password></label><button>Sign in</button></form>`)
	case r.Method == http.MethodPost:
		s.orders = append(s.orders, user.Value+": "+r.PostFormValue("item")+", "+r.PostFormValue("note"))
		http.Redirect(w, r, fmt.Sprint("/tea/orders/", len(s.orders)), http.StatusSeeOther)
	case r.URL.Path != "/tea/order":
		fmt.Fprintf(w, `<h1>Thank you</h1><p>Order %d is for %s`, len(s.orders), html.EscapeString(s.orders[len(s.orders)-1]))
	case s.changed:
		fmt.Fprint(w, `<form method=post><details><summary>Extras</summary><label>Note <input name=note></label></details>
			<label>Item <input name=item></label><button type=reset>Start again</button><button>Brew it</button></form>`)
	default:
		fmt.Fprint(w, `<form method=post><label>Item <input name=item></label><label>Note <input name=note></label><button>Place order</button></form>`)
	}
}

func TestScoutRecordRunAndHeal(t *testing.T) {
	type body = map[string]any
	h := testhost.New(t, testbrowser.Options{Via: testbrowser.Extension}, func(b *browser.Browser) http.Handler {
		return httpapi.New(b, &httpapi.Options{Commands: slices.Concat(command.Core(), specs.Commands(nil))})
	})
	t.Run("send", func(t *testing.T) { testSend(t, h) })
	t.Run("files of 0.1.0", func(t *testing.T) { testStoredFiles(t, h) })
	shop := &teaShop{}
	tab := h.Open(t, h.Site.HandleFunc("/tea/", shop.serve)+"login")

	var scouted struct{ Specs []json.RawMessage }
	tab.Post("scout", nil).OK(`"name":"sign_in"`, `"required":["user","password"]`, `"fingerprint":"sha256:`).Decode(&scouted)
	signIn := body{"spec": scouted.Specs[0], "args": body{"user": "ann", "password": "kestrel ann&9"}}
	tab.Post("run", signIn).Is(http.StatusUnprocessableEntity, "high risk", "nothing was done").Lacks("kestrel")
	tab.Shows("document.forms[0].user.value", `""`)
	signIn["confirm"] = true
	tab.Post("run", signIn).OK(`"status":"pass"`).Lacks("kestrel")
	tab.Shows("document.cookie", `"user=ann"`)

	tab.Post("record", body{"action": "stop"}).Is(http.StatusUnprocessableEntity, "not being recorded")
	tab.Post("record", body{"action": "start"}).OK(`"recording":true`)
	tab.Post("navigate", body{"url": h.Site.URL("/tea/login")}).OK()
	tab.Post("fill", body{"fields": []body{{"name": "User", "text": "ann"}, {"name": "Password", "text": "kestrel ann&9"}}}).OK()
	tab.Post("click", body{"name": "Sign in"}).OK()
	tab.Post("record", body{"action": "start"}).Is(http.StatusUnprocessableEntity, "already")
	tab.Post("type", body{"name": "Item", "text": "Assam"}).OK()
	tab.Post("fill", body{"sel": "[name=note]", "text": "no sugar"}).OK()
	tab.Post("click", body{"name": "Place order"}).OK()
	var recorded, patch struct{ Spec json.RawMessage }
	tab.Post("record", body{"action": "stop", "name": "order_tea"}).
		OK(`"value":"{{password}}"`, `"value":"is for {{user}}: {{item}}, {{note}}"`, `/tea/orders/[^/?#]+`).
		Lacks("kestrel", "Assam", "notes").Decode(&recorded)

	as := func(spec json.RawMessage, item string) body {
		return body{"spec": spec, "patience_ms": 200, "args": body{"user": "bob", "password": "kestrel bob&9", "item": item, "note": "<b>hot</b>"}}
	}
	tab.Post("run", as(recorded.Spec, "Mint")).OK(`"status":"pass"`, "is for bob: Mint").Lacks("kestrel")

	shop.mu.Lock()
	shop.changed = true
	shop.mu.Unlock()
	tab.Post("run", as(recorded.Spec, "Sencha")).OK(`"status":"fail"`, `act[4]: there is no textbox \"Note\"`, `"urlMatches","ok":false`).Lacks("kestrel")
	goOn := as(recorded.Spec, "Sencha")
	goOn["from"] = 4
	tab.Post("heal", goOn).OK(`"healed":true`, "Extras", "Brew it")
	tab.Post("heal", as(recorded.Spec, "Sencha")).OK(`"healed":true`, "moved into the section", `"to":"button \"Brew it\""`).Lacks("kestrel").Decode(&patch)
	tab.Post("run", as(patch.Spec, "Sencha")).OK(`"status":"pass"`).Lacks("kestrel")

	tab.Post("run", body{"spec": body{"version": "v0", "name": "a"}}).Is(http.StatusBadRequest, "target is missing")
	tab.Post("heal", nil).Is(http.StatusBadRequest, "either")
	tab.Post("scout", body{"task": "order"}).Is(http.StatusUnprocessableEntity, "needs a model")
	shop.mu.Lock()
	defer shop.mu.Unlock()
	if want := []string{"ann: Assam, no sugar", "bob: Mint, <b>hot</b>", "bob: Sencha, <b>hot</b>"}; !slices.Equal(shop.orders, want) {
		t.Errorf("the shop has the orders %q", shop.orders)
	}
}
