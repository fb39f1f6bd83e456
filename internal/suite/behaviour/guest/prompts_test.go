package guest

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
)

const carryOn = `<button onclick="this.textContent = 'Carried on'">Carry on</button>`

func TestAPermissionIsAnsweredOnlyWhenTold(t *testing.T) {
	tab := page(t, `<button onclick="Notification.requestPermission().then(said => out.textContent = 'Said ' + said)">Notify</button><p id=out></p>`)
	tab.Post("click", `{"name":"Notify"}`).OK(`"type":"permission"`, "notifications").Lacks("Said")
	tab.Get("").OK(`"type":"permission"`)
	tab.Post("dialog", `{"accept":false}`).OK("Said default")
	tab.Post("click", `{"name":"Notify"}`).OK(`"type":"permission"`)
	tab.Post("dialog", `{"accept":true}`).OK()
	tab.Post("wait", `{"text":"Said granted"}`).OK()
	tab.Post("release", nil).OK()
	tab.Post("wait", `{"js":"Notification.permission === 'default'"}`).OK()
}

func TestAPasskeySheetIsNamedAndDismissed(t *testing.T) {
	tab := host.Open(t, site.CrossSite(site.Page(`<button onclick="navigator.credentials.get({publicKey: {challenge: new Uint8Array(16)}})
		.catch(e => out.textContent = e.name)">Enter</button><p id=out></p>`)))
	tab.Post("click", `{"name":"Enter"}`).OK(`"type":"passkey"`, "ask")
	tab.Post("dialog", `{"accept":true}`).Is(http.StatusNotImplemented, "ask")
	tab.Post("dialog", `{"accept":false}`).OK()
	tab.Post("wait", `{"text":"NotAllowedError"}`).OK()
}

func TestAPromptForAPasswordIsNamed(t *testing.T) {
	staff := site.HandleFunc("/staff", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "right" {
			w.Header().Set("WWW-Authenticate", `Basic realm="staff"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, "Staff only")
	})
	tab := page(t, `<button onclick="fetch('/staff')">Load</button>`+carryOn)
	tab.Post("click", `{"name":"Load"}`).OK(`"type":"auth"`)
	tab.Post("click", `{"name":"Carry on"}`).Is(http.StatusConflict, "dialog_open", "password", "ask")
	tab.Post("dialog", `{"accept":false}`).OK()
	tab.Post("click", `{"name":"Carry on"}`).OK("Carried on")

	tab.Post("navigate", map[string]string{"url": staff}).OK(`"type":"auth"`)
	tab.Get("snapshot").Is(http.StatusConflict, "basic_auth")
	tab.Post("basic_auth", `{"username":"a","password":"right"}`).OK()
	tab.Post("reload", nil).OK().Lacks("dialog")
	tab.Get("text").OK("Staff only")
}

func TestAFormIsSentAgainOnlyWhenTold(t *testing.T) {
	var orders atomic.Int64
	site.HandleFunc("/order", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Order ", orders.Add(1)) })
	tab := page(t, `<form method=post action=/order><button>Buy</button></form>`)
	tab.Post("click", `{"name":"Buy"}`).OK()
	for _, step := range []struct{ answer, shows string }{{`{"accept":false}`, "Order 1"}, {`{"accept":true}`, "Order 2"}} {
		tab.Post("reload", nil).Is(http.StatusConflict, "resubmit")
		tab.Post("dialog", step.answer).OK()
		tab.Get("text").OK(step.shows)
	}
}

func TestThePrintDialogIsNamed(t *testing.T) {
	tab := page(t, `<button onclick="print()">Receipt</button>`)
	tab.Post("click", `{"name":"Receipt"}`).OK(`"type":"print"`)
	tab.Get("snapshot").Is(http.StatusConflict, "print", "ask")
}
