package evaluate

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/session"
)

var (
	// An assignment counts as a statement, so that storing a promise does not wait for it.
	statement = regexp.MustCompile(`^\s*((return|const|let|var|if|for|while|do|switch|try|throw)\b|[\w$.\[\]'"]+\s*(\?\?|\|\||&&)?=[^=>])`)
	function  = regexp.MustCompile(`^\s*(async\b\s*)?(function\b|\([^()]*\)\s*=>|[\w$]+\s*=>)`)
	protoKey  = regexp.MustCompile(`([{,])"__proto__":`)
)

// Code runs an expression, a function or the body of an async function, once, and returns what [Run] does.
// A function gets args as its arguments, and the others as the array args.
func Code(ctx context.Context, in session.Realm, code string, args []any) (value json.RawMessage, err error) {
	bodies, err := bodiesOf(code, args)
	for _, body := range bodies {
		// None of a body that does not parse has run, so the next reading can be tried.
		if value, err = Run(ctx, in, body); !errors.Is(err, ErrSyntax) {
			break
		}
	}
	return value, err
}

// bodiesOf returns the ways to read code as a function's body, the likeliest first.
func bodiesOf(code string, args []any) ([]string, error) {
	literal, err := protocol.Marshal(args)
	if err != nil {
		return nil, fault.BadRequest.Errorf("the arguments must encode as JSON: %w", err)
	}
	// JSON is JavaScript, but for this key, which a literal would take for its prototype.
	list := protoKey.ReplaceAllString(string(literal), `$1["__proto__"]:`)
	bodies := []string{code}
	if !statement.MatchString(code) {
		expression := "(\n" + strings.TrimRight(code, "; \t\r\n") + "\n)"
		if function.MatchString(code) {
			expression = `((f) => typeof f === "function" ? f(...` + list + ") : f)(" + expression + ")"
		}
		bodies = []string{"return " + expression, code}
	}
	if len(args) > 0 {
		for i, body := range bodies {
			bodies[i] = "const args = " + list + "; {\n" + body + "\n}"
		}
	}
	return bodies, nil
}
