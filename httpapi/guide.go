package httpapi

import (
	"cmp"
	_ "embed" // for the guide
	"fmt"
	"net/http"
	"slices"
	"strings"
	"text/template"

	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/nearest"
)

const typeMarkdown = "text/markdown; charset=utf-8"

//go:embed guide.md.tmpl
var guideSource string

var guideTemplate = template.Must(template.New("guide").Parse(guideSource))

// guide is what the template is filled from.
type guide struct {
	Host     string
	More     string
	commands command.Table
}

type guideGroup struct {
	Name  string
	Lines []string
}

// Has reports whether the host offers a command.
func (g guide) Has(name string) bool {
	return slices.ContainsFunc(g.commands, func(c *command.Command) bool { return c.Name == name })
}

// Groups gives a line to each command that has an example, and one to the rest of each group.
func (g guide) Groups() []guideGroup {
	var groups []guideGroup
	for _, first := range g.commands {
		group := guideGroup{Name: cmp.Or(first.Group, "More")}
		if slices.ContainsFunc(groups, func(listed guideGroup) bool { return listed.Name == group.Name }) {
			continue
		}
		var routes []string
		brief := map[string][]string{}
		for _, c := range g.commands.Only(func(c *command.Command) bool { return c.Group == first.Group }) {
			if c.Example != "" {
				group.Lines = append(group.Lines, fmt.Sprintf("`%s` %s", short(usage(c)), c.Summary))
				continue
			}
			route := short(strings.Replace(c.Route, "/"+c.Name, "/NAME", 1))
			if brief[route] == nil {
				routes = append(routes, route)
			}
			brief[route] = append(brief[route], c.Name)
		}
		for _, route := range routes {
			group.Lines = append(group.Lines, fmt.Sprintf("`%s`: %s", route, strings.Join(brief[route], ", ")))
		}
		groups = append(groups, group)
	}
	return groups
}

func short(route string) string { return strings.Replace(route, "/tabs/{id}/", "…/", 1) }

// usage is a command's route with its example.
func usage(c *command.Command) string {
	switch {
	case c.Example == "" || c.Example == "-":
		return c.Route
	case strings.HasPrefix(c.Example, "{"), strings.HasPrefix(c.Example, "["):
		return c.Route + " " + c.Example
	}
	return c.Route + "?" + c.Example
}

func (h *Handler) writeGuide(w http.ResponseWriter, r *http.Request, status int, lead string) {
	var b strings.Builder
	b.WriteString(lead)
	if err := guideTemplate.Execute(&b, guide{r.Host, h.guide, h.commands}); err != nil {
		h.fail(w, r, err)
		return
	}
	write(w, status, typeMarkdown, []byte(b.String()))
}

func (h *Handler) serveGuide(w http.ResponseWriter, r *http.Request) {
	h.writeGuide(w, r, http.StatusOK, "")
}

// notFound is the guide, since a caller who guessed a path has not read it.
func (h *Handler) notFound(w http.ResponseWriter, r *http.Request, hint string) {
	if last := r.URL.Path[strings.LastIndexByte(r.URL.Path, '/')+1:]; hint == "" {
		names := make([]string, len(h.commands))
		for i, c := range h.commands {
			names[i] = c.Name
		}
		hint = "see the guide below"
		if c, err := h.commands.Lookup(nearest.Word(budget.Clip(last, 60), names)); err == nil {
			hint = "the nearest is " + c.Route
		}
	}
	h.writeGuide(w, r, http.StatusNotFound, fmt.Sprintf("Not found: %s %q; %s.\n\n", r.Method, budget.Clip(r.URL.Path, 100), hint))
}
