package httpapi

// ShowPort tells the user, in the extension's popup, the port on which the API is served. host.Serve calls it.
func (h *Handler) ShowPort(port int) { h.browser.ShowPort(port) }
