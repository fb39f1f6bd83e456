package browser

import "context"

// takeOver readies the tab for an action, and keeps what that does from the user until done is called.
func (r *run) takeOver(ctx context.Context) (done func()) {
	t := r.tab
	t.update(func() { t.actedOn = true })
	letSleep, stopIntercepting := t.keepAwake(), t.intercept()
	t.awaitScripts(ctx)
	return func() {
		stopIntercepting()
		t.awaitScripts(ctx)
		letSleep()
	}
}
