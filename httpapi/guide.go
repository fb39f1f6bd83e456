package httpapi

import (
	"cmp"
	_ "embed" // for the guide
	"fmt"
	"net/http"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/nearest"
)

const typeMarkdown = "text/markdown; charset=utf-8"

// guideSource is no text/template, whose reflection keeps the linker from dropping 3 MB of unused methods.
//
//go:embed guide.md
var guideSource string

// guidePart is a part of the guide that only a host with the named command gives.
var guidePart = regexp.MustCompile(`(?s)<!-- if (\w+) -->\n(.*?)<!-- end -->\n`)

// windowsShells defines e for Windows, where a body must reach curl on stdin: as an argument it loses its
// quotes in PowerShell before 7.3, and what is outside the ANSI code page in Git Bash.
//
//go:embed guide_windows.md
var windowsShells string

// shellFunction is the start of the guide's first code block, which defines e.
var shellFunction = regexp.MustCompile("```sh\\s+e\\(\\) .*\\n")

// guideOn returns the guide's source for the system goos.
func guideOn(goos string) string {
	if goos != "windows" {
		return guideSource
	}
	return shellFunction.ReplaceAllLiteralString(guideSource, windowsShells+"\n```sh\n")
}

func (h *Handler) guideFor(host string) string {
	text := guidePart.ReplaceAllStringFunc(guideOn(runtime.GOOS), func(part string) string {
		match := guidePart.FindStringSubmatch(part)
		if _, err := h.commands.Lookup(match[1]); err != nil {
			return ""
		}
		return match[2]
	})
	more := ""
	if h.guide != "" {
		more = "\n" + h.guide + "\n"
	}
	return strings.NewReplacer("$ESPAI_HOST", host, "$ESPAI_COMMANDS", listCommands(h.commands), "$ESPAI_MORE", more).Replace(text)
}

var (
	// leading are the commands that do most tasks, which the guide gives first.
	leading = strings.Fields("open snapshot find click type fill select check key collect screenshot close")
	// namedOnly have an example for their help page and the command line, but no room for a line in the guide.
	namedOnly = strings.Fields("title html query hover mock mouse cookies lookup")
)

// listCommands gives a line to each command that has an example, and one to the rest of each group.
func listCommands(commands command.Table) string {
	var b strings.Builder
	line := func(c *command.Command) { fmt.Fprintf(&b, "- `%s`%s %s\n", short(usage(c)), hiddenName(c), c.Summary) }
	for _, name := range leading {
		if c, err := commands.Lookup(name); err == nil {
			if b.Len() == 0 {
				b.WriteString("\n### For most tasks\n\n")
			}
			line(c)
		}
	}
	commands = commands.Only(func(c *command.Command) bool { return !slices.Contains(leading, c.Name) })
	groupOf := func(c *command.Command) string { return cmp.Or(c.Group, "More") }
	listed := map[string]bool{}
	for _, first := range commands {
		group := groupOf(first)
		if listed[group] {
			continue
		}
		listed[group] = true
		fmt.Fprintf(&b, "\n### %s\n\n", group)
		var routes []string
		brief := map[string][]string{}
		for _, c := range commands.Only(func(c *command.Command) bool { return groupOf(c) == group }) {
			if c.Example != "" && !slices.Contains(namedOnly, c.Name) {
				line(c)
				continue
			}
			route := short(strings.Replace(c.Route, "/"+c.Name, "/NAME", 1))
			if brief[route] == nil {
				routes = append(routes, route)
			}
			brief[route] = append(brief[route], c.Name)
		}
		for _, route := range routes {
			fmt.Fprintf(&b, "- `%s`: %s\n", route, strings.Join(brief[route], ", "))
		}
	}
	return b.String()
}

// hiddenName gives the name of a command whose route does not show it, for /help, /cmd and /batch.
func hiddenName(c *command.Command) string {
	if strings.HasSuffix(c.Route, "/"+c.Name) {
		return ""
	}
	return " (" + c.Name + ")"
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
	write(w, status, typeMarkdown, []byte(lead+h.guideFor(r.Host)))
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
		if c, err := h.commands.Lookup(nearest.Meant(budget.Clip(last, 60), names)); err == nil {
			hint = "the nearest is " + c.Route
		}
	}
	h.writeGuide(w, r, http.StatusNotFound, fmt.Sprintf("Not found: %s %q; %s.\n\n", r.Method, budget.Clip(r.URL.Path, 100), hint))
}
