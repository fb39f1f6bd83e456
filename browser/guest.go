package browser

import "context"

// takeOver readies the tab for an action, and keeps what that does from the user until done is called.
func (r *run) takeOver(ctx context.Context) (done func()) {
	t := r.tab
	t.update(func() { t.actedOn = true })
	stopWatching := t.browser.keyboardFocus.Watch()
	letSleep, stopIntercepting, restoreClipboard := t.keepAwake(), t.intercept(), r.useOwnClipboard(ctx)
	t.awaitScripts(ctx)
	return func() {
		restoreClipboard()
		stopIntercepting()
		t.awaitScripts(ctx)
		letSleep()
		stopWatching()
	}
}
