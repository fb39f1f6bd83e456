package endtoend

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

// program is the built espai-host.
var program string

func TestMain(m *testing.M) {
	if testbrowser.Short() {
		return // the tests here share a browser
	}
	dir, err := os.MkdirTemp("", "espai-endtoend-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	if program, err = installed.Build(context.Background(), "cmd/espai-host", dir); err != nil {
		panic(err)
	}
	m.Run()
}

// start installs the host and starts a browser, which ends with the test.
func start(t *testing.T, options testbrowser.Options) (*installed.Host, testhost.Client) {
	t.Helper()
	h, err := installed.Start(testbrowser.Context(t), program, installed.Home(t.TempDir()), options)
	must.Do(t, err)
	t.Cleanup(func() { h.Chrome.Close() })
	return h, testhost.Client{URL: h.URL()}
}

// output runs a program that must succeed, and whose output must hold each of parts.
func output(t *testing.T, home installed.Home, command []string, parts ...string) string {
	t.Helper()
	out, err := home.Command(t.Context(), command[0], command[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, out)
	}
	for _, part := range parts {
		if !strings.Contains(string(out), part) {
			t.Errorf("%v: the output lacks %q:\n%s", command, part, out)
		}
	}
	return string(out)
}
