package command_test

import (
	"encoding/json"
	"net/url"
	"testing"

	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/fault"
)

// FuzzPrepare requires that any arguments, as JSON or as a query, give a call or an error of a known kind.
func FuzzPrepare(f *testing.F) {
	table := command.Core()
	for i, c := range table {
		f.Add(uint(i), c.Example)
		f.Add(uint(i), `{"selector":"@e4","timeout_ms":1,"text":null}`)
	}
	f.Fuzz(func(t *testing.T, row uint, text string) {
		c := table[row%uint(len(table))]
		var args map[string]any
		var err error
		if json.Unmarshal([]byte(text), &args) != nil {
			query, _ := url.ParseQuery(text)
			args, err = c.FromQuery(query)
		}
		var call *command.Call
		if err == nil {
			call, err = c.Prepare(args)
		}
		if err == nil && call.Command != c || err != nil && fault.KindOf(err) == "" {
			t.Errorf("%s %q: %v", c.Name, text, err)
		}
	})
}
