// Package apps does jobs in real applications through the installed host, and
// judges each by the application's own data. Its tests run only by `make apps`.
package apps
