package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
)

// rawRefusal returns why outsiders may not speak the protocol themselves, if they
// may not. [Raw], [Browser.RawEvents] and [Browser.Lease] all ask here.
func (b *Browser) rawRefusal() error {
	return cmp.Or(context.Cause(b.life), b.checkUnlisted("raw DevTools commands, their events and leases"))
}

// Raw runs an outsider's DevTools protocol command, and returns its result as JSON.
// session is empty for the tab's own, or else that of a frame or a worker.
//
// The browser's refusal is an [ErrBadRequest] if it does not take the method or its
// parameters, and otherwise an [ErrBadValue]. Both wrap a *transport.Error.
func Raw(ctx context.Context, t *Tab, session, method string, params []byte) ([]byte, error) {
	if err := t.browser.rawRefusal(); err != nil {
		return nil, err
	}
	domain, name, _ := strings.Cut(method, ".")
	if domain == "" || name == "" {
		return nil, fault.BadRequest.Errorf("a method is Domain.name, such as Page.getLayoutMetrics, not %q", budget.Clip(method, 60))
	}
	if method == "Page.disable" {
		return nil, fault.BadRequest.Errorf("espai follows the tab by the Page domain, which must stay on; nothing was done")
	}
	need := needsSession
	if slices.Contains([]string{"Accessibility", "CSS", "DOM", "DOMSnapshot", "Input", "Runtime"}, domain) {
		need = needsPage
	}
	var refusal *transport.Error
	result, err := using(ctx, t, need, func(ctx context.Context) ([]byte, error) {
		if session != "" && get(t, func() bool { return t.children[session] == nil }) {
			return nil, fault.Gone.Errorf("tab %d has no frame or worker with that session; Target.attachedToTarget events name them", t.id)
		}
		defer t.wakeFor(method)()
		if method == "Runtime.enable" {
			t.keepRuntime()
		}
		return t.browser.transport.Send(ctx, transport.Command{Tab: t.id, Session: session, Method: method, Params: params})()
	})
	t.browser.show("cdp", method, err)
	if fault.KindOf(err) != "" || !errors.As(err, &refusal) {
		return result, err
	}
	const unknownMethod, invalidParams = -32601, -32602
	kind := fault.BadValue
	if refusal.Code == unknownMethod || refusal.Code == invalidParams {
		kind = fault.BadRequest
	}
	return nil, kind.Errorf("the browser refused %s: %w", budget.Clip(method, 60), refusal)
}
