package install

// The links that run.

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/nativemsg"
	"github.com/espai/espai/registry"
	"github.com/espai/espai/registry/settings"
)

const (
	healthTimeout = 5 * time.Second
	maxHealthSize = 1 << 20

	reload = "Open chrome://extensions and press the extension's reload button, which also starts a new host."
)

// runningHost is an entry of the registry, and its reply to GET /health.
type runningHost struct {
	registry.Instance
	health struct {
		Espai, Paused bool
		PID           int
		Version       string
		Extension     string
		Policy        string
		Stamp         string `json:"extension_stamp"`
		Settings      struct{ Mistakes []settings.Mistake }
	}
}

func (h *runningHost) String() string {
	return fmt.Sprintf("%s (pid %d, %s)", h.URL(), h.PID, cmp.Or(h.Browser, "an unnamed browser"))
}

func (e *diagnosis) checkExtension(ctx context.Context) Link {
	listed, err := e.registry.List(ctx)
	if link := e.refused(err); link.Fix != "" {
		return link
	}
	if err != nil {
		return broken(fmt.Sprintf("Remove %s. %s", e.registry, reload), "%v", err)
	}
	for _, in := range listed {
		if in.Origin == extension.Origin(e.id) || e.fromStore(in) {
			e.hosts = append(e.hosts, runningHost{Instance: in})
		}
	}
	if len(e.hosts) == 0 {
		// Only now, since a browser saves its preferences some seconds late.
		return e.whyNoHost()
	}
	return holds("it has started a host, which %s lists", e.registry)
}

// whyNoHost explains the profile in which the extension is nearest to working.
func (e *diagnosis) whyNoHost() Link {
	loaded, confined := loadedIn(e.locations, e.id), e.confined()
	if e.storeID != "" {
		loaded = append(loaded, loadedIn(e.locations, e.storeID)...)
	}
	if link := e.obstacle(loaded); link.Fix != "" {
		return link
	}
	if len(loaded) == 0 {
		if trapped := loadedIn(confined, e.id); len(trapped) > 0 {
			return broken(confinedFix, "it is loaded only where it cannot work: %s", confinedProblem([]string{trapped[0].browser}))
		}
		fix := fmt.Sprintf("Open chrome://extensions, turn on Developer mode, press Load unpacked, and choose %s.", e.extension)
		if len(confined) > 0 {
			fix += fmt.Sprintf(" Use another browser than %s: a sandboxed one cannot start the host.", strings.Join(names(confined), " or "))
		}
		return broken(fix, "it is not loaded in any profile of %s", strings.Join(names(e.locations), ", "))
	}
	switch best := slices.MaxFunc(loaded, func(a, b loadedExtension) int { return cmp.Compare(a.state, b.state) }); best.state {
	case folderGone:
		return broken(fmt.Sprintf("Remove it at chrome://extensions, press Load unpacked, and choose %s.", e.extension),
			"%s loads it from %s, which is gone", best, best.path)
	case switchedOff:
		return broken("Open chrome://extensions, turn on Developer mode, and switch the extension on.", "it is switched off in %s", best)
	case browserClosed:
		return broken(fmt.Sprintf("Start %s.", best), "it is loaded in %s, but that browser is not running", best)
	default:
		return broken(fmt.Sprintf("Open a window of that profile. %s If no host starts, the extension's icon or %s says why, "+
			"and chrome://policy shows whether a NativeMessaging policy forbids it.", reload, filepath.Join(e.dir, "espai.log")),
			"it is on in %s, which is running, but %s lists no host of it", best, e.registry)
	}
}

func (e *diagnosis) checkHealth(ctx context.Context) Link {
	var answering []string
	for i := range e.hosts {
		host := &e.hosts[i]
		if err := host.askHealth(ctx); err != nil {
			return broken(reload, "%s does not answer as a host: %v", host, err)
		}
		found := host.String() + " answers"
		if host.TokenRequired {
			found += ", and every caller needs its token"
		}
		answering = append(answering, found)
	}
	return holds("%s", strings.Join(answering, "; "))
}

// askHealth sends no token, uses no proxy and follows no redirect: the port may be another program's by now.
func (h *runningHost) askHealth(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, healthTimeout, fmt.Errorf("no reply in %v", healthTimeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, h.URL()+"/health", nil)
	if err != nil {
		return err
	}
	response, err := new(http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("/health has the status %d", response.StatusCode)
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxHealthSize)).Decode(&h.health)
	if err != nil || !h.health.Espai || h.health.PID != h.PID {
		return errors.New("another program has its port")
	}
	return nil
}

func (e *diagnosis) checkVersions(context.Context) Link {
	program, err := os.Stat(e.host)
	for _, host := range e.hosts {
		switch {
		case e.fromStore(host.Instance) && host.health.Extension != host.health.Version:
			return broken("Update the older one: the extension with Update at chrome://extensions, or the host by installing again.",
				"the store's extension has version %s, and %s has %s", host.health.Extension, &host, host.health.Version)
		case !e.fromStore(host.Instance) && host.health.Stamp != e.stamp:
			return broken(fmt.Sprintf("%s If it was loaded from another folder than %s, remove it and load that one.", reload, e.extension),
				"the browser of %s runs an old worker: version %s, build %q, where build %q is installed",
				&host, host.health.Extension, host.health.Stamp, e.stamp)
		case err == nil && host.StartedAt < program.ModTime().Unix() && program.ModTime().Before(time.Now()):
			return broken(reload, "%s is an old host: version %s, started before the last install", &host, host.health.Version)
		}
	}
	return holds("the host and the worker that run are the installed ones")
}

func (e *diagnosis) checkPolicy(context.Context) Link {
	for _, host := range e.hosts {
		if host.health.Policy != "" {
			return broken("Ask the browser's administrator to lift it. chrome://policy shows runtime_blocked_hosts under ExtensionSettings, "+
				"DisableScreenshots, or a data loss rule.", "a policy refused the last call of %s: %s", &host, host.health.Policy)
		}
	}
	return holds("none has refused a call")
}

func (e *diagnosis) checkPause(context.Context) Link {
	for _, host := range e.hosts {
		if host.health.Paused {
			return broken("Click the extension's icon in the browser's toolbar, and resume there. Only the user can.", "the user has paused %s", &host)
		}
	}
	return holds("not paused")
}

func (e *diagnosis) checkSettings(context.Context) Link {
	for _, host := range e.hosts {
		if mistakes := host.health.Settings.Mistakes; len(mistakes) > 0 {
			fix := fmt.Sprintf("Mend %s. The host reads it again by itself.", filepath.Join(e.dir, settings.FileName))
			if mistakes[0].Source != settings.FileName {
				fix = fmt.Sprintf("Mend or unset %s where the browser is started, then restart the browser.", mistakes[0].Source)
			}
			return broken(fix, "%s (mistake 1 of %d)", mistakes[0], len(mistakes))
		}
	}
	return holds("no mistakes")
}

func names(locations []nativemsg.Location) (browsers []string) {
	for _, location := range locations {
		browsers = appendNew(browsers, location.Browser)
	}
	return browsers
}
