package testbrowser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/nativemsg"
)

const socketVariable = "ESPAI_TEST_HOST_SOCKET"

// The native host of a test browser is the test binary itself. Started that way,
// it joins its stdin and stdout to the test's socket, and runs no tests.
func init() { //nolint:gochecknoinits // it must act before any package's TestMain
	socket := os.Getenv(socketVariable)
	if socket == "" || len(os.Args) < 2 || !strings.HasPrefix(os.Args[1], "chrome-extension://") {
		return
	}
	if conn, err := net.Dial("unix", socket); err == nil { //nolint:noctx // a local socket
		ended := make(chan error)
		splice := func(to io.Writer, from io.Reader) {
			_, err := io.Copy(to, from)
			ended <- err
		}
		go splice(conn, os.Stdin)
		go splice(os.Stdout, conn)
		<-ended
	}
	os.Exit(0) //nolint:forbidigo // this process is only the shim
}

type hostListener struct{ *net.UnixListener }

func (l *hostListener) env() []string {
	// Under -race a process sleeps for a second as it exits.
	return []string{socketVariable + "=" + l.Addr().String(), "GORACE=atexit_sleep_ms=0"}
}

// Reconnect closes Transport, as if its host had died, and replaces it with the
// link that the extension makes next.
func (b *Browser) Reconnect(ctx context.Context) error {
	if b.hosts == nil {
		return errors.New("only a browser reached through the extension reconnects")
	}
	if b.Transport != nil {
		if err := b.Transport.Close(); err != nil {
			return err
		}
	}
	deadline, _ := ctx.Deadline()
	if err := b.hosts.SetDeadline(deadline); err != nil {
		return err
	}
	conn, err := b.hosts.Accept()
	if err != nil {
		return fmt.Errorf("the extension started no host (branded Chrome ignores --load-extension: set ESPAI_BROWSER to a Chromium): %w", err)
	}
	relay, err := extension.NewRelay(ctx, conn, conn, nil)
	if err != nil {
		return err
	}
	b.use(relay)
	return nil
}

func (b *Browser) installShim() error {
	files, err := extension.Files(extension.Identity{})
	if err != nil {
		return err
	}
	for name, data := range files {
		if err := writeFile(filepath.Join(ExtensionDir(b.Home), name), data); err != nil {
			return err
		}
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: filepath.Join(b.Home, "host.sock")})
	if err != nil {
		return err
	}
	b.hosts = &hostListener{listener}
	b.cleanup = append(b.cleanup, listener.Close)
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return nativemsg.System{}.LocationsFor(ProfileDir(b.Home))[0].Register(nativemsg.Manifest{
		Name: extension.HostName, Description: "espai's tests", Path: self, Origins: []string{extension.Origin(extension.ID)},
	})
}

// writePreferences sets up a new profile as a user who loads the extension would.
func (b *Browser) writePreferences() error {
	path := filepath.Join(ProfileDir(b.Home), "Default", "Preferences")
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	type object = map[string]any
	data, err := json.Marshal(object{"extensions": object{
		"ui":                object{"developer_mode": true},
		"pinned_extensions": []string{extension.ID},
		"settings":          object{extension.ID: object{"newAllowFileAccess": !b.opts.NoFileAccess}},
	}})
	if err != nil {
		return err
	}
	return writeFile(path, data)
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// InWorker evaluates an expression in the extension's worker, where the chrome.*
// calls can stand in for the user, and decodes its awaited value into result, which may be nil.
func (b *Browser) InWorker(ctx context.Context, expression string, result any) error {
	target, err := b.worker(ctx)
	if err != nil {
		return err
	}
	var attached struct {
		SessionID string `json:"sessionId"`
	}
	if err := b.CDP.Call(ctx, "Target.attachToTarget", protocol.Params{"targetId": target, "flatten": true}, &attached); err != nil {
		return err
	}
	var reply evaluation
	if err = b.CDP.CallIn(ctx, attached.SessionID, "Runtime.evaluate", evaluate(expression), &reply); err == nil {
		err = reply.decode(result)
	}
	return errors.Join(err, b.CDP.Call(ctx, "Target.detachFromTarget", attached, nil))
}

// StopWorker stops the extension's worker, as the browser may at any time.
func (b *Browser) StopWorker(ctx context.Context) error {
	target, err := b.worker(ctx)
	if err != nil {
		return err
	}
	return b.CDP.Call(ctx, "Target.closeTarget", protocol.Params{"targetId": target}, nil)
}

func (b *Browser) worker(ctx context.Context) (target string, err error) {
	var listed struct {
		Infos []struct {
			ID  string `json:"targetId"`
			URL string `json:"url"`
		} `json:"targetInfos"`
	}
	filter := protocol.Params{"filter": []protocol.Params{{"type": "service_worker"}}}
	if err := b.CDP.Call(ctx, "Target.getTargets", filter, &listed); err != nil {
		return "", err
	}
	for _, info := range listed.Infos {
		if strings.HasPrefix(info.URL, extension.Origin(extension.ID)) {
			return info.ID, nil
		}
	}
	return "", errors.New("the extension's worker is not running")
}
