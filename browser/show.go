package browser

import (
	"fmt"
	"strings"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/origin"
)

const maxDetail = 120

// ShowPort tells the user, in the extension's popup, the port on which this browser
// is served. host.Serve does so for an httpapi.Handler. Without an extension it does nothing.
func (b *Browser) ShowPort(port int) { b.report(transport.Report{Port: port}) }

func (b *Browser) report(r transport.Report) {
	if reporter, ok := b.link.(transport.Reporter); ok {
		reporter.Report(r)
	}
}

// show adds a line to the popup's latest actions. detail must hold nothing that a caller typed.
func (b *Browser) show(action, detail string, err error) {
	b.report(transport.Report{Action: action, Detail: budget.Clip(detail, maxDetail), Failed: err != nil})
}

func (b *Browser) showAction(a Action) {
	detail := a.Role
	if a.Name != "" {
		detail = strings.TrimSpace(fmt.Sprintf("%s “%s”", a.Role, a.Name))
	} else if detail == "" && a.Result != nil {
		detail = placeOf(a.Result.URL)
	}
	b.show(a.Verb, detail, a.Err)
}

// showOn is show for what is done to a tab as a whole.
func (t *Tab) showOn(action string, err error) {
	t.browser.show(action, placeOf(t.conn.State.Status().URL), err)
}

// placeOf names a URL's site and no more: a path can hold a secret as well as a query can.
func placeOf(url string) string {
	if site, err := origin.Parse(url); err == nil {
		_, host, _ := strings.Cut(site, "://")
		return host
	}
	return schemePattern.FindString(url)
}
