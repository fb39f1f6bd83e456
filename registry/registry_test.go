package registry_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/registry"
)

const hostVariable = "ESPAI_TEST_REGISTRY"

func TestMain(m *testing.M) {
	if path := os.Getenv(hostVariable); path != "" {
		if err := runHost(registry.File(path)); err != nil {
			log.Fatal(err)
		}
		return
	}
	m.Run()
}

// runHost registers when a line arrives on stdin, and leaves when stdin ends.
func runHost(file registry.File) error {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	self := registry.Instance{PID: os.Getpid(), Port: listener.Addr().(*net.TCPAddr).Port}
	stdin := bufio.NewScanner(os.Stdin)
	fmt.Println("listening")
	stdin.Scan()
	if err := file.Register(context.Background(), self); err != nil {
		return err
	}
	fmt.Println("registered")
	stdin.Scan()
	return file.Remove(context.Background(), self)
}

type process struct {
	*exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Scanner
}

// startHosts returns once n processes, all told to at the same moment, have registered.
func startHosts(t *testing.T, file registry.File, n int) []process {
	t.Helper()
	hosts := make([]process, n)
	for i := range hosts {
		cmd := exec.CommandContext(t.Context(), os.Args[0])
		cmd.Env = append(os.Environ(), hostVariable+"="+string(file), "GORACE=atexit_sleep_ms=0")
		cmd.Stderr = os.Stderr
		stdin, err := cmd.StdinPipe()
		must.Do(t, err)
		stdout, err := cmd.StdoutPipe()
		must.Do(t, err)
		must.Do(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() })
		hosts[i] = process{cmd, stdin, bufio.NewScanner(stdout)}
	}
	await := func(line string) {
		for _, host := range hosts {
			if !host.stdout.Scan() || host.stdout.Text() != line {
				t.Fatalf("a host never said %q", line)
			}
		}
	}
	await("listening")
	for _, host := range hosts {
		fmt.Fprintln(host.stdin)
	}
	await("registered")
	return hosts
}

func newFile(t *testing.T) registry.File {
	t.Helper()
	return registry.File(filepath.Join(t.TempDir(), "espai.toml"))
}

// silentHost never accepts a connection, like a host that is suspended.
func silentHost(t *testing.T, kind registry.Kind, startedAt int64) (registry.Instance, net.Listener) {
	t.Helper()
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	must.Do(t, err)
	t.Cleanup(func() { listener.Close() })
	port := listener.Addr().(*net.TCPAddr).Port
	return registry.Instance{PID: os.Getpid(), Port: port, Kind: kind, StartedAt: startedAt}, listener
}

func content(t *testing.T, file registry.File) string {
	t.Helper()
	text, err := os.ReadFile(string(file))
	must.Do(t, err)
	return string(text)
}

// wantOnly checks both what List returns and that the file holds no more.
func wantOnly(t *testing.T, file registry.File, want ...registry.Instance) {
	t.Helper()
	got, err := file.List(t.Context())
	must.Do(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if text := content(t, file); strings.Count(text, "[[instances]]") != len(want) {
		t.Errorf("want %d entries in:\n%s", len(want), text)
	}
}

func TestTwentyHostsAtOnce(t *testing.T) {
	file := newFile(t)
	hosts := startHosts(t, file, 20)
	text := content(t, file)
	for _, host := range hosts {
		if !strings.Contains(text, fmt.Sprintf("\npid = %d\n", host.Process.Pid)) {
			t.Errorf("pid %d is not listed", host.Process.Pid)
		}
		must.Do(t, host.stdin.Close())
	}
	for _, host := range hosts {
		must.Do(t, host.Wait())
	}
	wantOnly(t, file)
}

func TestExtensionHostsComeFirstThenTheNewest(t *testing.T) {
	file := newFile(t)
	older, _ := silentHost(t, registry.Extension, 1)
	newer, _ := silentHost(t, registry.Extension, 2)
	sameSecond, _ := silentHost(t, registry.Extension, 2)
	launched, _ := silentHost(t, registry.Launch, 3)
	attached, _ := silentHost(t, registry.Attach, 4)
	for _, host := range []registry.Instance{newer, attached, older, sameSecond, launched} {
		must.Do(t, file.Register(t.Context(), host))
	}
	wantOnly(t, file, sameSecond, newer, older, attached, launched)
	must.Do(t, file.Remove(t.Context(), newer))
	wantOnly(t, file, sameSecond, older, attached, launched)
}

func TestTheStockHostComesBeforeACustomOne(t *testing.T) {
	file := newFile(t)
	stock, _ := silentHost(t, registry.Extension, 1)
	launched, _ := silentHost(t, registry.Launch, 2)
	custom, _ := silentHost(t, registry.Extension, 3)
	stock.Origin, custom.Origin = extension.Origin(extension.ID), extension.Origin("abc")
	for _, host := range []registry.Instance{stock, launched, custom} {
		must.Do(t, file.Register(t.Context(), host))
	}
	wantOnly(t, file, stock, launched, custom)
	if first := regexp.MustCompile(`(?m)^port.*`).FindString(content(t, file)); first != fmt.Sprint("port = ", stock.Port) {
		t.Errorf("the file's first port is %q, want %d", first, stock.Port)
	}

	const entry = "[[instances]]\npid = %d\nport = %d\norigin = %q\n"
	must.Do(t, os.WriteFile(string(file), fmt.Appendf(nil, entry+entry, custom.PID, custom.Port, custom.Origin, stock.PID, stock.Port, stock.Origin), 0o600))
	if listed, err := file.List(t.Context()); err != nil || len(listed) != 2 || listed[0].Port != stock.Port {
		t.Errorf("from a file in another order, listed %+v, %v", listed, err)
	}
}

func TestPruneDropsTheDeadAndKeepsTheSlow(t *testing.T) {
	file := newFile(t)
	killed := startHosts(t, file, 1)[0]
	slow, _ := silentHost(t, registry.Launch, 1)
	pidReused, closed := silentHost(t, registry.Launch, 2)
	portReused, _ := silentHost(t, registry.Launch, 3)
	portReused.PID = killed.Process.Pid
	for _, host := range []registry.Instance{slow, pidReused, portReused} {
		must.Do(t, file.Register(t.Context(), host))
	}
	must.Do(t, closed.Close())
	must.Do(t, killed.Process.Kill())
	_ = killed.Wait()

	if got, err := file.List(t.Context()); err != nil || !cmp.Equal(got, []registry.Instance{slow}) {
		t.Errorf("before pruning, List gave %v, %v", got, err)
	}
	must.Do(t, file.Prune(t.Context()))
	wantOnly(t, file, slow)
}

func TestRegisterPrunes(t *testing.T) {
	file := newFile(t)
	dead, closed := silentHost(t, registry.Extension, 1)
	formerOwner, _ := silentHost(t, registry.Extension, 2)
	must.Do(t, file.Register(t.Context(), dead))
	must.Do(t, file.Register(t.Context(), formerOwner))
	must.Do(t, closed.Close())
	host := registry.Instance{PID: os.Getppid(), Port: formerOwner.Port}
	must.Do(t, file.Register(t.Context(), host))
	wantOnly(t, file, host)
}

func TestDamagedFileIsMendedAndMadePrivate(t *testing.T) {
	file := newFile(t)
	survivor, _ := silentHost(t, "", 0)
	damaged := fmt.Sprintf("\xff= [[\n[[instances]]\npid = %d\nport = %d\ntoken = \"cut", survivor.PID, survivor.Port)
	must.Do(t, os.WriteFile(string(file), []byte(damaged), 0o644))
	host, _ := silentHost(t, registry.Extension, 1)
	host.Browser, host.Token = "Chromium\nport = 1 \"é\"", "secret"
	must.Do(t, file.Register(t.Context(), host))
	wantOnly(t, file, host, survivor)

	info, err := os.Stat(string(file))
	must.Do(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestOnlyTheFirstMiBIsRead(t *testing.T) {
	file := newFile(t)
	near, _ := silentHost(t, "", 0)
	far, _ := silentHost(t, "", 0)
	const entry = "[[instances]]\npid = %d\nport = %d\n"
	must.Do(t, os.WriteFile(string(file), fmt.Appendf(nil, entry+"%s\n"+entry,
		near.PID, near.Port, strings.Repeat("#", 1<<20), far.PID, far.Port), 0o600))
	if listed, err := file.List(t.Context()); err != nil || len(listed) != 1 || listed[0].Port != near.Port {
		t.Errorf("listed %+v, %v", listed, err)
	}
}

func TestRegisterRefusesAHostWithNoPort(t *testing.T) {
	err := newFile(t).Register(t.Context(), registry.Instance{PID: 1})
	if err == nil || !strings.Contains(err.Error(), "port 0") {
		t.Errorf("got %v", err)
	}
}

func TestHeaderTeachesHowToGetThePort(t *testing.T) {
	file := newFile(t)
	must.Do(t, file.Prune(t.Context()))
	recipe := regexp.MustCompile(`PORT=.*`).FindString(content(t, file))
	port := func() string {
		sh := exec.CommandContext(t.Context(), "sh", "-c", recipe+`; printf %s "$PORT"`)
		sh.Env = append(os.Environ(), "HOME="+filepath.Dir(string(file)))
		out, err := sh.Output()
		must.Do(t, err)
		return string(out)
	}
	if got := port(); got != "" {
		t.Errorf("with no host, got port %q", got)
	}
	own, _ := silentHost(t, registry.Extension, 1)
	launched, _ := silentHost(t, registry.Launch, 2)
	launched.TokenRequired = true
	must.Do(t, file.Register(t.Context(), own))
	must.Do(t, file.Register(t.Context(), launched))
	if got := port(); got != strconv.Itoa(own.Port) {
		t.Errorf("got port %q, want %d", got, own.Port)
	}
}
