package testbrowser

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// Where Chromium draws things in a window of 1280 by 860 at the screen's corner.
const (
	cancelX, cancelY = 784, 115
	iconX, iconY     = 1131, 63
)

// startDisplay starts an Xvfb, which picks a free display and writes its number.
func (b *Browser) startDisplay() error {
	// With -terminate it exits by itself 10 s after its last client, should the tests be killed.
	cmd := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-terminate", "10") //nolint:noctx // Close ends it
	number, err := b.startHelper(cmd)
	if err != nil {
		return fmt.Errorf("a headed browser needs Xvfb (Debian's xvfb): %w", err)
	}
	b.display = ":" + number
	return nil
}

func (b *Browser) startWindowManager() error {
	cmd := exec.Command("openbox", "--sm-disable", "--startup", "echo ready") //nolint:noctx // Close ends it
	cmd.Env = append(append(os.Environ(), Env(b.Home)...), "DISPLAY="+b.display)
	if _, err := b.startHelper(cmd); err != nil {
		return fmt.Errorf("a managed window needs Openbox (Debian's openbox): %w", err)
	}
	return nil
}

// startHelper starts a program that ends with the browser, and returns the line that it writes once it is ready.
func (b *Browser) startHelper(cmd *exec.Cmd) (string, error) {
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", err
	}
	b.cleanup = append(b.cleanup, func() error {
		_ = cmd.Process.Signal(os.Interrupt) // it may have exited
		_ = cmd.Wait()                       // its status says only that it was interrupted
		return nil
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	return strings.TrimSpace(line), err
}

// PressCancel clicks Cancel on the debugging banner with the real pointer, and
// returns once the extension is paused. The browser must be headed, with a tab attached.
func (b *Browser) PressCancel(ctx context.Context) error {
	// In the first tab, a warning about the browser's flags takes the banner's place.
	const leaveFirstTab = "chrome.tabs.query({}).then(tabs => tabs[0].active && chrome.tabs.update(tabs.at(-1).id, {active: true}))"
	if err := b.InWorker(ctx, leaveFirstTab, nil); err != nil {
		return err
	}
	return b.clickUntil(ctx, cancelX, cancelY, func() (bool, error) { return b.paused(ctx) })
}

// PressIcon resumes as the user does: it clicks the extension's icon in a headed
// browser, turns the popup's Pause switch off, and closes the popup.
func (b *Browser) PressIcon(ctx context.Context) error {
	popup, err := b.OpenPopup(ctx)
	if err != nil {
		return err
	}
	return errors.Join(popup.SetPaused(ctx, false), popup.Close(ctx))
}

func (b *Browser) paused(ctx context.Context) (bool, error) {
	var badge string
	err := b.InWorker(ctx, "chrome.action.getBadgeText({})", &badge)
	return badge == "off", err
}

// clickUntil clicks again and again, since the banner slides in and then ignores clicks for a moment.
func (b *Browser) clickUntil(ctx context.Context, x, y int, done func() (bool, error)) error {
	if !b.opts.Headed {
		return errors.New("only a headed browser can be clicked")
	}
	for {
		click := exec.CommandContext(ctx, "xdotool", "mousemove", strconv.Itoa(x), strconv.Itoa(y), "click", "1") //nolint:gosec // numbers
		click.Env = append(os.Environ(), "DISPLAY="+b.display)
		if out, err := click.CombinedOutput(); err != nil {
			return fmt.Errorf("click at %d,%d with xdotool (Debian's xdotool): %w %s", x, y, err, out)
		}
		for range 20 {
			if ok, err := done(); err != nil {
				return fmt.Errorf("clicks at %d,%d had no effect: %w", x, y, err)
			} else if ok {
				return nil
			}
			time.Sleep(50 * time.Millisecond)
		}
	}
}

// Display returns the X display of a headed browser, such as ":1".
func (b *Browser) Display() string { return b.display }
