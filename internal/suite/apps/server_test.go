//go:build linux

package apps

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

// A server is an application with a loopback port and a data folder of its own.
type server struct {
	url, port     string
	dir           string   // also its HOME
	env           []string // of its commands
	authorization string   // the header for its API
}

// newServer prepares for an application whose programs are in bin.
func newServer(t *testing.T, bin string, env ...string) *server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must.Do(t, err)
	_, port, err := net.SplitHostPort(listener.Addr().String())
	must.Do(t, err, listener.Close())
	s := &server{url: "http://127.0.0.1:" + port, port: port, dir: t.TempDir()}
	// Nothing else is inherited, since an application may have a terminal.
	s.env = append(testbrowser.Env(s.dir), "PATH="+bin+":"+os.Getenv("PATH"), "LANG=C.UTF-8", "SHELL=/bin/bash")
	s.env = append(s.env, env...)
	return s
}

// command returns a command that runs in the data folder.
func (s *server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

// start runs a program, and all that it starts, until the test ends. It returns once ready holds.
func (s *server) start(t *testing.T, ready func() bool, program string, args ...string) {
	t.Helper()
	log, err := os.CreateTemp(s.dir, "*.log")
	must.Do(t, err)
	defer log.Close()
	cmd := s.command(program, args...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	must.Do(t, cmd.Start())
	running, exited := context.WithCancel(context.Background())
	go func() {
		defer exited()
		_ = cmd.Wait() // it ends by a signal
	}()
	t.Cleanup(func() {
		// The first signal lets it end children that have left its group, such as kernels and shells.
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
			_ = syscall.Kill(-cmd.Process.Pid, signal) // it may have ended
			select {
			case <-running.Done():
			case <-time.After(10 * time.Second):
			}
		}
	})
	ctx, cancel := context.WithTimeout(running, 3*time.Minute)
	defer cancel()
	if poll(ctx, ready) != nil {
		t.Fatalf("%s did not start:\n%s", program, s.read(t, filepath.Base(log.Name())))
	}
}

// answers reports whether the application serves its first page.
func (s *server) answers() bool {
	response, err := (&http.Client{Timeout: testbrowser.Timeout}).Get(s.url)
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// api calls the application's own API, and returns the reply. A body is sent as JSON.
func (s *server) api(t *testing.T, method, path string, body any) string {
	t.Helper()
	var data bytes.Buffer
	if body != nil {
		must.Do(t, json.NewEncoder(&data).Encode(body))
	}
	request, err := http.NewRequestWithContext(testbrowser.Context(t), method, s.url+path, &data)
	must.Do(t, err)
	request.Header.Set("Authorization", s.authorization)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	must.Do(t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	must.Do(t, err)
	if response.StatusCode >= 300 {
		t.Fatalf("%s %s: %s: %.500s", method, path, response.Status, reply)
	}
	return string(reply)
}

// write puts a file in the data folder, and returns its path.
func (s *server) write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(s.dir, name)
	must.Do(t, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
	return path
}

// read returns a file of the data folder, or nothing if it is not there yet.
func (s *server) read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	if !os.IsNotExist(err) {
		must.Do(t, err)
	}
	return string(data)
}

// decode reads JSON.
func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v: %.500s", err, text)
	}
	return value
}
