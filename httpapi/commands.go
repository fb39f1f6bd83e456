package httpapi

import (
	"net/http"

	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/catalog"
	"github.com/espai/espai/internal/protocol"
)

// serveCommands describes the table, or one row of it, to the command line, which has no code for any command.
func (h *Handler) serveCommands(w http.ResponseWriter, r *http.Request) {
	rows := h.commands
	if name := r.PathValue("name"); name != "" {
		c, err := h.commands.Lookup(name)
		if err != nil {
			h.fail(w, r, err)
			return
		}
		rows = command.Table{c}
	}
	var entries []catalog.Entry
	for _, c := range rows {
		entry := catalog.Entry{Name: c.Name, Group: c.Group, Summary: c.Summary, Help: c.Help, Example: c.Example, NeedsTab: c.NeedsTab}
		schema, err := protocol.Marshal(c.Args)
		if err == nil {
			err = protocol.Unmarshal(schema, &entry.Args)
		}
		if err != nil {
			h.fail(w, r, err)
			return
		}
		entries = append(entries, entry)
	}
	h.reply(w, r, entries)
}
