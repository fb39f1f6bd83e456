package console

// Clear drops every line. Ids go on counting.
func (l *Log) Clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries, l.bytes = nil, 0
	clear(l.known)
}
