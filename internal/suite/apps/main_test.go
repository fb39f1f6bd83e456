//go:build linux

package apps

import (
	"context"
	"crypto/rand"
	"flag"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

var (
	enabled  = flag.Bool("apps", false, "install the applications and do the jobs")
	serve    = flag.Bool("serve", false, "do no jobs: print the addresses and the login, and wait for an interrupt")
	logCalls = flag.Bool("calls", false, "log every call and its reply")
)

// The login of every application.
const user = "alex"

var password = rand.Text()

// program is the built espai-host.
var program string

func TestMain(m *testing.M) {
	if flag.Parse(); !*enabled {
		return
	}
	dir, err := os.MkdirTemp("", "espai-apps-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	if program, err = installed.Build(context.Background(), "cmd/espai-host", dir); err != nil {
		panic(err)
	}
	m.Run()
}

// A job is one piece of work, done in a new background tab. It depends on no other job.
type job struct {
	name string
	path string // where the tab opens
	do   func(*testing.T, *agent)
}

// runJobs starts a headed browser, signs in to the application, and does each job as a subtest.
func (s *server) runJobs(t *testing.T, signIn job, jobs ...job) {
	t.Helper()
	host, err := installed.Start(testbrowser.Context(t), program, installed.Home(t.TempDir()), testbrowser.Options{Headed: true})
	must.Do(t, err)
	t.Cleanup(func() { host.Chrome.Close() })
	if *serve {
		ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		t.Logf("\naddress:  %s\nuser:     %s\npassword: %s\ndata:     %s\nespai:    %s", s.url+signIn.path, user, password, s.dir, host.URL())
		<-ctx.Done()
		return
	}
	client := testhost.Client{URL: host.URL()}
	first := open(t, client, s.url+signIn.path)
	signIn.do(t, first)
	first.close()
	for _, j := range jobs {
		t.Run(j.name, func(t *testing.T) {
			a := open(t, client, s.url+j.path)
			j.do(t, a)
			t.Logf("%d calls, %d bytes", a.calls, a.bytes)
		})
	}
}

// judge requires the application's data to be want. It polls, since many applications save after their page has settled.
func judge[T any](t *testing.T, what string, want T, read func() T) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 15*time.Second)
	defer cancel()
	var diff string
	if poll(ctx, func() bool { diff = cmp.Diff(want, read(), cmpopts.EquateEmpty()); return diff == "" }) != nil {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// poll waits for a condition that is costly to check.
func poll(ctx context.Context, holds func() bool) error {
	for !holds() {
		select {
		case <-time.After(500 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// same requires what an agent read to be what the application holds.
func same[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// writeFile makes a file to upload, and returns its path.
func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must.Do(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}
