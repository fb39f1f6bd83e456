// Package version holds the version of the library, the host and the extension.
package version

// Number is dotted integers, the only form that an extension's manifest takes.
const Number = "0.2.0"

// UserAgent is how espai names itself to a server that it asks without a browser.
const UserAgent = "Mozilla/5.0 (compatible; espai/" + Number + ")"
