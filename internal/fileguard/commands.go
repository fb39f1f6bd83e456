package fileguard

import (
	"slices"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/extensions"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/pwa"
	"github.com/chromedp/cdproto/target"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/policy"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/wire/link"
)

// fileCommands are the commands that can name a file. Those in quotes are deprecated: cdproto lacks them, but browsers take them.
var fileCommands = []string{
	page.Navigate.Method, page.NavigateToHistoryEntry.Method, target.CreateTarget.Method, network.LoadNetworkResource.Method, fetch.ContinueRequest.Method,
	"Network.continueInterceptedRequest", dom.SetFileInputFiles.Method, input.DispatchDragEvent.Method, "Page.setDownloadBehavior",
	browser.SetDownloadBehavior.Method, extensions.LoadUnpacked.Method, pwa.LaunchFilesInApp.Method,
}

func (g *Guard) checkCommand(c transport.Command) error {
	if c.Method == "Target.sendMessageToTarget" || c.Method == target.ExposeDevToolsProtocol.Method {
		return fault.NotAllowed.Errorf("%s would carry commands past the check for private files; give a session instead", c.Method)
	}
	if !slices.Contains(fileCommands, c.Method) || len(c.Params) == 0 {
		return nil
	}
	var params struct {
		URL       string   `json:"url"`
		Entry     int      `json:"entryId"`
		Path      string   `json:"path"`
		Downloads string   `json:"downloadPath"`
		Files     []string `json:"files"`
		Data      struct {
			Files []string `json:"files"`
		} `json:"data"`
	}
	if err := protocol.Unmarshal(c.Params, &params); err != nil {
		return &transport.Error{Code: -32602, Message: "Invalid parameters"} // as the browser puts it
	}
	if c.Method == page.NavigateToHistoryEntry.Method {
		params.URL = g.update(c.Tab, nil).history[params.Entry]
	}
	for _, path := range slices.Concat(params.Files, params.Data.Files, []string{params.Path}) {
		if path != "" {
			if err := g.rules.CheckTree(path); err != nil {
				return err
			}
		}
	}
	if params.Downloads != "" {
		// A download is named by the page, so the home folder itself will not do.
		return g.rules.Check(params.Downloads + "/.download")
	}
	if !policy.IsFileURL(params.URL) {
		return nil
	}
	err := g.rules.CheckURL(params.URL)
	if err == nil {
		g.intercept(c.Tab)
	}
	return err
}

// noteHistory learns which entries are files, since a command to go to one gives only its id.
func (g *Guard) noteHistory(id transport.TabID, wait link.Wait) link.Wait {
	return func() ([]byte, error) {
		reply, err := wait()
		var history struct {
			Entries []struct {
				ID  int    `json:"id"`
				URL string `json:"url"`
			} `json:"entries"`
		}
		if err == nil && protocol.Unmarshal(reply, &history) == nil {
			files := map[int]string{}
			for _, entry := range history.Entries {
				if policy.IsFileURL(entry.URL) {
					files[entry.ID] = entry.URL
				}
			}
			g.update(id, func(t *tab) { t.history = files })
		}
		return reply, err
	}
}
