// Package espai gives a Go program a real browser.
//
//	b, err := espai.Launch(ctx, nil) // or espai.Connect(ctx, nil): the browser you are logged into
//	defer b.Close()
//	tab, err := b.Open(ctx, "https://example.com")
//	outline, err := tab.Snapshot(ctx, nil)
//	result, err := tab.Click(ctx, snapshot.Ref(17), nil)
//
// This package holds only the ways to get a [browser.Browser]. Package browser
// drives it, and package httpapi serves it to agents with curl. The parts
// beneath them, such as snapshot, input and netcap, each work alone.
//
// Match its errors with errors.Is and browser.ErrNotFound.
package espai

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/wire/devtools"
	"github.com/espai/espai/internal/wire/launcher"
	"github.com/espai/espai/internal/wire/remote"
	"github.com/espai/espai/registry"
)

// ConnectOptions configure [Connect]. Nil means the only host in ~/espai.toml.
type ConnectOptions struct {
	browser.Options
	// Registry lists the running hosts. The default is ~/espai.toml.
	Registry registry.File
	// Profile picks one of them by the name of its browser profile, and Port by its port. With
	// neither, and several running, Connect does not guess: the error is [browser.ErrAmbiguous].
	Profile string
	Port    int
}

// Connect returns the browser of a running host. ctx bounds only the start.
//
// The program leases each tab that it opens or uses, and other clients get
// [browser.ErrLeased] there until it leaves. Listing tabs leases none. Close gives
// them all back, and closes none.
func Connect(ctx context.Context, options *ConnectOptions) (*browser.Browser, error) {
	opts := cmp.Or(options, &ConnectOptions{})
	ctx, cancel := context.WithTimeout(ctx, browser.DefaultTimeout)
	defer cancel()
	host, err := findHost(ctx, opts.Registry, opts.Profile, opts.Port)
	if err != nil {
		return nil, err
	}
	link, err := remote.Dial(ctx, host.URL(), host.Token)
	if err != nil {
		return nil, err
	}
	return browser.New(link, &opts.Options), nil
}

func findHost(ctx context.Context, file registry.File, profile string, port int) (host registry.Instance, err error) {
	if file == "" {
		if file, err = registry.Default(); err != nil {
			return host, err
		}
	}
	hosts, err := file.List(ctx)
	if err != nil {
		return host, err
	}
	if hosts = slices.DeleteFunc(hosts, func(in registry.Instance) bool { return port != 0 && in.Port != port }); len(hosts) > 0 {
		return registry.Choose(hosts, profile)
	}
	if port != 0 {
		return host, fault.NotFound.Errorf("%s lists no running host on port %d; `espai-host list` shows those there are", file, port)
	}
	return host, fault.NotFound.Errorf("%s lists no running host: open the browser that has espai's extension, or run `espai-host launch`", file)
}

// AttachOptions configure [Attach]. Nil means no headers.
type AttachOptions struct {
	browser.Options
	// Header is sent to the endpoint's host, and to no other.
	Header http.Header
}

// Attach returns the browser at a DevTools endpoint, local or in a grid: an http or
// https address that serves /json/version, or a ws or wss one. ctx bounds only the
// start. Close leaves that browser and all its tabs open.
//
// No error or log line holds a header, or any part of the endpoint but its host.
func Attach(ctx context.Context, endpoint string, options *AttachOptions) (*browser.Browser, error) {
	opts := cmp.Or(options, &AttachOptions{})
	ctx, cancel := context.WithTimeout(ctx, browser.DefaultTimeout)
	defer cancel()
	link, err := devtools.Dial(ctx, endpoint, opts.Header)
	if err != nil {
		return nil, err
	}
	return browser.New(link, &opts.Options), nil
}

// LaunchOptions configure [Launch]. Nil means a headless browser with a throwaway profile.
type LaunchOptions struct {
	browser.Options
	// Path is the browser's executable. The default is the one that ESPAI_BROWSER
	// names, or else the first on PATH or in the system's usual places.
	Path string
	// Headed shows a window.
	Headed bool
	// Profile is a user data directory, which is kept.
	Profile string
	// Downloads is the folder for downloads, where none replaces an earlier file.
	// The default is a new temporary folder, which Close leaves if it holds any.
	Downloads string
	// Flags are passed to the browser.
	Flags []string
	// Env is added to the browser's environment, as KEY=value.
	Env []string
}

// Launch starts a browser of the program's own, and drives it over a pipe: no port
// is opened and nothing need be installed. ctx bounds only the start. The browser
// exits at Close, or when the program does.
func Launch(ctx context.Context, options *LaunchOptions) (*browser.Browser, error) {
	opts := cmp.Or(options, &LaunchOptions{})
	ctx, cancel := context.WithTimeout(ctx, browser.DefaultTimeout)
	defer cancel()
	launched, err := launcher.Launch(ctx, launcher.Options{
		Path: opts.Path, Headed: opts.Headed, Profile: opts.Profile, Flags: opts.Flags, Env: opts.Env,
	})
	if err != nil {
		return nil, err
	}
	b := browser.New(launched, &opts.Options)
	if err = launched.SaveDownloadsIn(ctx, opts.Downloads); err == nil {
		err = launched.HoldPopups(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// NativeOptions configure [Native]. Nil means the process's stdin and stdout.
type NativeOptions struct {
	browser.Options
	// In and Out carry the extension's messages.
	In  io.Reader
	Out io.Writer
}

// Native returns the user's own browser, to a program which that browser has started
// as its native host: see package extension/install. Nothing else may write to
// stdout. ctx bounds only the start. The program should exit once Done is closed.
func Native(ctx context.Context, options *NativeOptions) (*browser.Browser, error) {
	opts := cmp.Or(options, &NativeOptions{})
	ctx, cancel := context.WithTimeout(ctx, browser.DefaultTimeout)
	defer cancel()
	in, out := cmp.Or[io.Reader](opts.In, os.Stdin), cmp.Or[io.Writer](opts.Out, os.Stdout)
	relay, err := extension.NewRelay(ctx, in, out, &extension.RelayOptions{Logger: opts.Logger})
	if err != nil {
		return nil, err
	}
	return browser.New(relay, &opts.Options), nil
}
