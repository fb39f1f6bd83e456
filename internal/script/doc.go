// Package script is the page script, in js/, and its runtime. A [Page] starts the script in an
// isolated world of each frame, calls its methods, and maps its ids to the tab's refs.
//
// Package snapshot reads through it. The methods of [Element] are the page's half of an action:
// they find a point to press, and confirm what arrived.
package script
