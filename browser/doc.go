// Package browser drives a browser's tabs: it opens and navigates them, reads
// them, and acts in them with trusted input.
//
// Get a [Browser] from package espai, or put [New] on any transport.
//
// # Success means that it happened
//
// Every action goes through one pipeline. It finds its target, waits until a
// person could use it, acts, confirms that the target got the input, waits for
// what that started, and returns a [Result] that says what came of it. Once the
// page has received an action it is never repeated.
//
// # Reading
//
// [Tab.Snapshot] is the page for a model to read. [Tab.TextOf], [Tab.ValueOf], [Tab.Inspect] and
// [Tab.Locate] read elements, [Tab.EvalInto] a script's value, and [Tab.DecodeResponse] what a server
// answered. Reads take the page as it is, and [Tab.Wait] waits for it.
//
// # Methods and functions
//
// What most tasks need is a method of [Tab]. Rarer work is a function that takes
// one, such as [Submit], [Mouse] and [EvalIn]. Routes, emulation and init scripts
// are under [Tab.Overrides], and cookies, exports and traces in subpackages.
//
// # A guest
//
// Tabs work in the background. Nothing takes the user's focus, answers a dialog,
// or closes or reloads a tab unless a caller asks for it.
//
// # One driver
//
// [Browser.Lease] lends tabs to another driver, such as an outside DevTools
// client. Until it gives one back, calls on that tab fail with [ErrLeased].
//
// # The user is in charge
//
// While they have paused espai, calls fail with [ErrPaused]. [Options.Sites] keeps
// it out of sites, with [ErrSiteBlocked]. A tab that is left alone is released.
//
// # Concurrency
//
// All methods are safe for concurrent use. Each tab runs its actions one at a
// time, in order; reads, waits, [Tab.Eval], [Tab.AnswerDialog] and [Tab.Close] go
// past them. A call whose context has no deadline gets one of 30 seconds.
package browser
