// Package recovery tests, over HTTP and through the real extension, what espai does
// when a tab, the host or the browser fails, and when a caller goes past a limit.
package recovery
