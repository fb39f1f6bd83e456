package transport

// Reporter is a Transport whose other end shows the user what espai does.
type Reporter interface {
	// Report never blocks, and also works while the user has paused espai.
	Report(Report)
}

// Report is news for the user: the host's port, or an action.
type Report struct {
	Port   int    `json:"port,omitzero"`
	Action string `json:"action,omitzero"` // such as click
	Detail string `json:"detail,omitzero"` // what it was done to; never typed text, code or a URL's query
	Failed bool   `json:"failed,omitzero"`
}
