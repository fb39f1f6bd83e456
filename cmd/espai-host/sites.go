package main

import (
	"context"
	"log/slog"
	"net/url"
	"os"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/registry/settings"
	"github.com/espai/espai/snapshot/pdf"
)

// browserOptions holds a browser to the site lists and the rules for files, as they are at each call.
func browserOptions(log *slog.Logger) browser.Options {
	file := &settings.File{Environ: os.Environ()} // the API's own logs the mistakes
	return browser.Options{
		Logger:  log,
		ReadPDF: pdf.Pages,
		Sites:   func() (browser.Sites, error) { return sitesOf(file) },
		Secrets: func() (map[string]browser.Secret, error) {
			entries, err := file.Load().Secrets()
			secrets := map[string]browser.Secret{}
			for name, entry := range entries {
				secrets[name] = browser.Secret{Sites: entry.Sites, Value: string(entry.Value), Command: entry.Command}
			}
			return secrets, err
		},
		Files: func() (browser.Files, error) {
			files, err := file.Load().Files()
			return browser.Files{Allow: files.Allow}, err
		},
	}
}

// allowSite holds a fetch and its redirects to the same lists.
func allowSite(file *settings.File) func(context.Context, *url.URL) error {
	return func(_ context.Context, u *url.URL) error {
		sites, err := sitesOf(file)
		if err != nil {
			return err
		}
		return sites.Check(u.String())
	}
}

func sitesOf(file *settings.File) (browser.Sites, error) {
	sites, err := file.Load().Sites()
	return browser.Sites(sites), err
}
