package httpapi

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

func (h *Handler) serveHelp(w http.ResponseWriter, r *http.Request) {
	c, err := h.commands.Lookup(r.PathValue("name"))
	if err != nil {
		write(w, http.StatusNotFound, typeMarkdown, []byte("Not found: "+err.Error()+".\n"))
		return
	}
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n`%s`\n\n%s\n\n", c.Name, usage(c), strings.TrimSpace(c.Summary+" "+c.Help))
	describeArgs(&b, c.Args, "")
	write(w, http.StatusOK, typeMarkdown, []byte(b.String()))
}

func describeArgs(b *strings.Builder, s *jsonschema.Schema, indent string) {
	if s.Items != nil {
		s = s.Items
	}
	names := slices.Sorted(maps.Keys(s.Properties))
	slices.SortStableFunc(names, func(x, y string) int {
		return cmp.Compare(uint(slices.Index(s.PropertyOrder, x)), uint(slices.Index(s.PropertyOrder, y))) //nolint:gosec // -1 sorts last
	})
	for _, name := range names {
		property := s.Properties[name]
		kind := cmp.Or(property.Type, strings.Join(property.Types, " or "), "any")
		if len(property.Enum) > 0 {
			kind = "one of " + strings.Trim(fmt.Sprint(property.Enum), "[]")
		}
		if slices.Contains(s.Required, name) {
			kind += ", required"
		}
		fmt.Fprintf(b, "%s- `%s` %s\n", indent, name, strings.TrimSpace("("+kind+") "+property.Description))
		describeArgs(b, property, indent+"  ")
	}
}
