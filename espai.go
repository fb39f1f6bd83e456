// Package espai gives a Go program a real browser.
//
//	b, err := espai.Launch(ctx, nil)
//	defer b.Close()
//	tab, err := b.Open(ctx, "https://example.com")
//	outline, err := tab.Snapshot(ctx, nil)
//	result, err := tab.Click(ctx, snapshot.Ref(17), nil)
//
// This package holds only the ways to get a [browser.Browser]. Package browser
// drives it, and package httpapi serves it to agents with curl. The parts
// beneath them, such as snapshot, input and netcap, each work alone.
package espai

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/launcher"
)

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
	return browser.New(launched, &opts.Options), nil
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
