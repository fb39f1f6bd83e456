package httpapi

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/status"
)

// route tells methods apart itself, so that a wrong one gets an error that names the right one.
func (h *Handler) route(route string, handler http.Handler) {
	method, path, _ := strings.Cut(route, " ")
	methods := h.routes[path]
	if methods == nil {
		methods = map[string]http.Handler{}
		h.routes[path] = methods
		h.mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			if handler := methods[r.Method]; handler != nil {
				handler.ServeHTTP(w, r)
				return
			}
			allowed := slices.Sorted(maps.Keys(methods))
			w.Header().Set("Allow", strings.Join(allowed, ", "))
			h.fail(w, r, status.WrongMethod.Errorf("this path takes %s; nothing was done", strings.Join(allowed, " or ")))
		})
	}
	if methods[method] != nil {
		panic("httpapi: two commands have the route " + route)
	}
	methods[method] = handler
}

var wildcard = regexp.MustCompile(`\{(\w+)\}`)

func (h *Handler) commandHandler(c *command.Command) http.HandlerFunc {
	wildcards := wildcard.FindAllStringSubmatch(c.Route, -1)
	return func(w http.ResponseWriter, r *http.Request) {
		query, err := url.ParseQuery(r.URL.RawQuery)
		if err != nil {
			h.fail(w, r, fault.BadRequest.Errorf("the query is malformed (%w); curl -G --data-urlencode encodes one", err))
			return
		}
		tab := 0
		for _, match := range wildcards {
			if name := match[1]; name != "id" {
				query.Add(name, r.PathValue(name))
			} else if tab, err = strconv.Atoi(r.PathValue(name)); err != nil {
				h.notFound(w, r, "a tab's id is a number from GET /tabs")
				return
			}
		}
		result, err := h.run(w, r, c, query, browser.TabID(tab))
		if err != nil {
			h.fail(w, r, err)
			return
		}
		h.reply(w, r, result)
	}
}

func (h *Handler) run(w http.ResponseWriter, r *http.Request, c *command.Command, query url.Values, tab browser.TabID) (any, error) {
	args, err := c.FromQuery(query)
	if err != nil {
		return nil, err
	}
	body, err := readJSON(w, r)
	if err != nil {
		return nil, err
	}
	members, ok := body.(map[string]any)
	if !ok && body != nil {
		return nil, fault.BadRequest.Errorf("the body must be a JSON object; GET /help/%s lists its members", c.Name)
	}
	for name, value := range members {
		if _, twice := args[name]; twice {
			return nil, fault.BadRequest.Errorf("%q is in both the query and the body", name)
		}
		args[name] = value
	}
	if r.Method != http.MethodPost && args["save"] != nil && c.SaveRoute() != "" {
		return nil, status.WrongMethod.Errorf(`a GET writes no file: send "save" in a POST`)
	}
	call, err := c.Prepare(args)
	if err != nil {
		return nil, err
	}
	return call.Run(r.Context(), h.browser, tab)
}
