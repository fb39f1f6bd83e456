// Package snapshot reads a page as an agent needs it: as an outline in which
// everything that can be acted on has a number, its ref.
//
//	page "Orders" https://shop.example/orders
//	[1] link "Home" /home
//	[2] button "Like" pressed=false
//
// A [Page] is one view of a tab through shadow roots and frames, which outlines,
// text, queries and targets all share. It runs its script in an isolated world,
// so nothing that a page does to its own built-ins or policy reaches it.
//
// An [Element] is a resolved [Target]. [Element.Aim] gives a point for package input to
// press; package browser has whole actions, which wait and confirm. Errors match those
// of package browser, such as browser.ErrNoMatch, with errors.Is.
package snapshot
