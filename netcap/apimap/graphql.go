package apimap

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const (
	variablesArg = "variables"
	maxInline    = 50
)

var (
	// graphToken is a comment, a block string, a string, a number, a name or a variable, a spread, or any other character.
	graphToken = lazy(`#[^\n\r]*|"""(?s:\\"""|.)*?"""|"(?:\\.|[^"\\\n])*"|-?\d[\w.+-]*|\$?[A-Za-z_]\w*|\.\.\.|[^\s,]`)
	// plainToken is what a map's document may hold. With no string and no comment, every server reads it as it is read here.
	plainToken = lazy(`^(\$?[A-Za-z_]\w*|\d{1,4}|\.\.\.|[{}()\[\]:!=@])$`)
	graphStart = lazy(`^(\{ [A-Za-z_.]|(query|mutation|subscription|fragment) [^{]*\{)`)
	graphName  = lazy(`^[A-Za-z_]\w{0,63}$`)
	graphCount = lazy(`^(first|last|limit|take|Int)$`)
	// dataAlias is one that a script has made of an id, as in user_88231.
	dataAlias = lazy(`\d{3}`)
)

// GraphQL is the document of an operation. Its caller gives the variables alone.
type GraphQL struct {
	// Name is the operationName that the page sent, if any.
	Name string `json:"operationName,omitzero"`
	// Query is the document, with a space between its tokens, and variables in the place of its strings and numbers.
	Query string `json:"query"`
	// Inline names those variables. The document does not declare them, so a replay writes their values into it.
	Inline []string `json:"inline,omitempty"`
}

// graphQLOf reads the body of a request, and returns its variables too. It returns nil for what is not one document.
func graphQLOf(body string) (*GraphQL, map[string]any) {
	decoded, _ := decode("application/json", body)
	sent, _ := decoded.(map[string]any)
	text, _ := sent["query"].(string)
	if len(text) > MaxBytes {
		return nil, nil
	}
	tokens := slices.DeleteFunc(graphToken().FindAllString(text, -1), func(token string) bool { return token[0] == '#' })
	g := &GraphQL{}
	g.Name, _ = sent["operationName"].(string)
	variables, ok := sent[variablesArg].(map[string]any)
	if !ok {
		variables = map[string]any{}
	}
	argument := "value"
	for i, token := range tokens {
		isNumber := strings.ContainsAny(token[:1], "-0123456789")
		switch {
		case token == ":" && i > 0:
			if argument = strings.TrimPrefix(tokens[i-1], "$"); dataAlias.MatchString(argument) && !numbered.MatchString(argument) {
				return nil, nil
			}
		case isNumber && i > 1 && plainToken.MatchString(token) && graphCount.MatchString(tokens[i-2]):
		case isNumber, token[0] == '"' && len(token) > 1:
			if len(g.Inline) == maxInline {
				return nil, nil
			}
			name := unique(argument, "", func(name string) bool { return slices.Contains(tokens, "$"+name) })
			tokens[i], g.Inline, variables[name] = "$"+name, append(g.Inline, name), ""
			if isNumber {
				variables[name] = json.Number("0")
			}
		}
	}
	if g.Query = strings.Join(tokens, " "); g.validate() != nil {
		return nil, nil
	}
	return g, variables
}

func (g *GraphQL) validate() error {
	tokens := strings.Split(g.Query, " ")
	switch {
	case !graphStart.MatchString(g.Query) || tokens[len(tokens)-1] != "}" ||
		slices.ContainsFunc(tokens, func(token string) bool { return !plainToken.MatchString(token) }):
		return errors.New(`"query" must be a GraphQL document with no string or comment, and one space between its tokens`)
	case g.Name != "" && !graphName.MatchString(g.Name):
		return errors.New(`"operationName" must be a name`)
	case len(g.Inline) > maxInline || slices.ContainsFunc(g.Inline, func(name string) bool { return !slices.Contains(tokens, "$"+name) }):
		return fmt.Errorf(`"inline" must name at most %d variables of the document`, maxInline)
	}
	return nil
}

// label returns what the document does, and to what: "query.GetOrder". Anything in it that is no query decides the first.
func (g *GraphQL) label() string {
	kind, name, depth, previous := "query", g.Name, 0, ""
	for token := range strings.SplitSeq(g.Query, " ") {
		named := depth == 0 && (previous == "query" || previous == kind) || depth == 1 && previous == "{"
		switch {
		case token == "{":
			depth++
		case token == "}":
			depth--
		case depth <= 0 && (token == "mutation" || token == "subscription"):
			kind = token
		case named && graphName.MatchString(token):
			name = cmp.Or(name, token)
		}
		previous = token
	}
	return kind + "." + cmp.Or(name, "unnamed")
}

func (g *GraphQL) reads() bool { return g != nil && strings.HasPrefix(g.label(), "query.") }

// envelope returns the body that sends the document with a caller's variables. Those that are inline stay text.
func (g *GraphQL) envelope(body any) (map[string]any, error) {
	given, _ := body.(map[string]any)
	variables, ok := given[variablesArg].(map[string]any)
	if !ok {
		variables = map[string]any{}
	}
	tokens := strings.Split(g.Query, " ")
	for _, name := range g.Inline {
		if is := typeOf(variables[name]); is != "string" && is != "integer" && is != "number" {
			return nil, fmt.Errorf("%q is required, as a string or a number", bodyArg+"."+variablesArg+"."+name)
		}
		literal, _ := json.Marshal(variables[name]) // which GraphQL reads alike
		tokens[slices.Index(tokens, "$"+name)] = string(literal)
		delete(variables, name)
	}
	envelope := map[string]any{"query": strings.Join(tokens, " "), variablesArg: variables}
	if g.Name != "" {
		envelope["operationName"] = g.Name
	}
	return envelope, nil
}

// answersGraphQL holds for persisted queries too, whose documents a page does not send.
func (e Endpoint) answersGraphQL() bool {
	return e.GraphQL != nil || strings.Contains(strings.ToLower(e.Path), "graphql")
}

// graphAnswer is the envelope of an answer.
type graphAnswer struct {
	Data   json.RawMessage
	Errors []json.RawMessage
}

func graphAnswerOf(text string) (a graphAnswer) {
	_ = json.Unmarshal([]byte(text), &a) // what is not JSON has neither
	return a
}

func (a graphAnswer) hasData() bool { return len(a.Data) > 0 && string(a.Data) != "null" }

// speaksGraphQL reports whether the page has had a GraphQL answer from a path. A map's word
// is not enough, or it could pass off any POST as a query.
func (l *tokenSource) speaksGraphQL(ctx context.Context, path string) bool {
	for _, d := range l.calls {
		if u, err := url.Parse(d.URL); err != nil || u.EscapedPath() != path || d.Method != http.MethodPost || d.Size > maxAnswer {
			continue
		}
		if sent, answer, err := l.page.bodies(ctx, d.ID); err == nil && graphAnswerOf(answer).hasData() {
			if g, _ := graphQLOf(sent); g != nil {
				return true
			}
		}
	}
	return false
}
