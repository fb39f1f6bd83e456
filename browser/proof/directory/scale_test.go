package directory

// Megabytes of JSON under the race detector would run into hostedTimeout.
func init() { pageBytes, maxListed = pageBytes/64, maxListed/64 }
