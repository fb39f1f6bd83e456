package main

import (
	"cmp"
	"context"
	_ "embed" // for the script
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/wire/launcher"
)

// quietBrowser writes a script that starts the same browser as espai's, on loopback alone.
func quietBrowser(scratch string) (string, error) {
	browser, err := launcher.Find()
	if err != nil {
		return "", err
	}
	words := append([]string{browser}, testbrowser.QuietFlags()...)
	if os.Getuid() == 0 {
		words = append(words, "--no-sandbox")
	}
	for i, word := range words {
		words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	path := filepath.Join(scratch, "browser")
	return path, os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\nexec %s \"$@\"\n", strings.Join(words, " ")), 0o700)
}

//go:embed playwright.mjs
var playwrightScript string

// playwright runs in a Node process that times its own calls, so that it pays nothing for being driven.
type playwright struct {
	node    *exec.Cmd
	in      io.WriteCloser
	replies *json.Decoder
}

func startPlaywright(ctx context.Context, peers, scratch string) (tool, error) {
	browser, err := quietBrowser(scratch)
	if err != nil {
		return nil, err
	}
	node := exec.CommandContext(ctx, "node", "--input-type=module", "-e", playwrightScript, browser)
	node.Dir, node.Stderr, node.Env = peers, os.Stderr, append(os.Environ(), testbrowser.Env(scratch)...)
	in, inErr := node.StdinPipe()
	out, outErr := node.StdoutPipe()
	if err := errors.Join(inErr, outErr, node.Start()); err != nil {
		return nil, err
	}
	return &playwright{node, in, json.NewDecoder(out)}, nil
}

func (p *playwright) do(verb, argument string) (string, time.Duration, error) {
	var answer struct {
		Reply string
		MS    float64
	}
	err := errors.Join(json.NewEncoder(p.in).Encode([]string{verb, argument}), p.replies.Decode(&answer))
	return answer.Reply, time.Duration(answer.MS * float64(time.Millisecond)), err
}

func (p *playwright) close() error { return errors.Join(p.in.Close(), p.node.Wait()) }

// agentBrowser is run as agents run it, a process a call.
type agentBrowser struct {
	ctx              context.Context
	program, scratch string
	env              []string
}

func startAgentBrowser(ctx context.Context, peers, scratch string) (tool, error) {
	browser, err := quietBrowser(scratch)
	name := "agent-browser-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	program := filepath.Join(peers, "node_modules", "agent-browser", "bin", name)
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + scratch, "AGENT_BROWSER_EXECUTABLE_PATH=" + browser}
	return &agentBrowser{context.WithoutCancel(ctx), program, scratch, env}, errors.Join(err, os.Chmod(program, 0o755))
}

func (a *agentBrowser) do(verb, argument string) (reply string, took time.Duration, err error) {
	began := time.Now()
	for _, args := range map[string][][]string{
		"open": {{"open", argument}}, "eval": {{"eval", argument}}, "outline": {{"snapshot"}},
		"click": {{"click", "#go"}}, "look": {{"click", "#go"}, {"snapshot"}},
		"type": {{"fill", "#note", ""}, {"keyboard", "type", argument}}, "screenshot": {{"screenshot", filepath.Join(a.scratch, "shot.png")}},
		"close": {{"close"}},
	}[verb] {
		cmd := exec.CommandContext(a.ctx, a.program, append([]string{"--json"}, args...)...)
		cmd.Env = a.env
		out, err := cmd.Output()
		var answer struct {
			Data struct{ Snapshot, Result any }
		}
		if err = errors.Join(err, json.Unmarshal(out, &answer)); err != nil {
			return "", 0, fmt.Errorf("%s: %w: %.300s", args[0], err, out)
		}
		reply = fmt.Sprint(cmp.Or(answer.Data.Snapshot, answer.Data.Result))
	}
	return reply, time.Since(began), nil
}

func (a *agentBrowser) close() error {
	_, _, err := a.do("close", "")
	return err
}
