// Package behaviour is the one suite that every way into a browser must pass. It
// has only tests, which call the HTTP API and judge by what the page shows afterwards.
//
// To run one way alone: go test ./internal/suite/behaviour -run /extension
package behaviour
