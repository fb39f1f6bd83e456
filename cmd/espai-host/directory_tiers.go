package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/espai/espai/browser/proof/directory"
	"github.com/espai/espai/httpapi/mcp"
	"github.com/espai/espai/httpapi/specs"
	"github.com/espai/espai/registry/settings"
)

// directoryOptions reads the settings as they are at each call.
func directoryOptions(file *settings.File) specs.DirectoryOptions {
	return specs.DirectoryOptions{Local: localTier, Hosted: func() (*directory.Hosted, error) { return hostedTier(file) }}
}

// localTier is the repository's. A host that a browser has started is in none, and has its own in the install folder.
func localTier() (directory.Local, error) {
	if len(os.Args) < 2 || !strings.HasPrefix(os.Args[1], "chrome-extension://") {
		return directory.InRepository(".")
	}
	dir, err := settings.Dir()
	return directory.Local{Dir: filepath.Join(dir, "directory")}, err
}

// hostedTier returns nil if none is set.
func hostedTier(file *settings.File) (*directory.Hosted, error) {
	s, err := file.Load().Directory()
	if s.URL == "" {
		return nil, err
	}
	return &directory.Hosted{URL: s.URL, Token: string(s.Token)}, err
}

func neededHostedTier() (*directory.Hosted, error) {
	hosted, err := hostedTier(&settings.File{Environ: os.Environ()})
	if hosted == nil && err == nil {
		err = errors.New("there is no hosted directory: set url under [directory] in the settings, or ESPAI_DIRECTORY_URL")
	}
	return hosted, err
}

// storedTools are the MCP tools of the repository's directory.
func storedTools(ctx context.Context, log *slog.Logger) (tools []mcp.Tool) {
	here, err := os.Getwd()
	if err != nil {
		return nil
	}
	stored, notes := specs.Tools(ctx, here)
	for _, note := range notes {
		log.Warn(note)
	}
	for _, tool := range stored {
		tools = append(tools, mcp.Tool(tool))
	}
	return tools
}

func listTier(ctx context.Context, hosted bool, domain string) (*directory.Listing, error) {
	if hosted {
		tier, err := neededHostedTier()
		if err != nil {
			return nil, err
		}
		return tier.List(ctx, domain)
	}
	tier, err := localTier()
	if err != nil {
		return nil, err
	}
	return tier.List(ctx, domain)
}

func findEntry(ctx context.Context, hosted bool, name string) (*directory.Entry, error) {
	listing, err := listTier(ctx, hosted, "")
	if err != nil {
		return nil, err
	}
	return listing.Find(name)
}
