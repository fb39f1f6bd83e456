package mcp

import (
	"bytes"
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// maxReply is the most that is passed on. MCP clients refuse a message of much more.
const maxReply = 7 << 20

// visit is the time spent with one host. The default tabs end with it, since in
// another browser the same id may be one of the user's tabs.
type visit struct {
	Host
	client *http.Client
	tabs   defaultTabs
}

func (v *visit) post(ctx context.Context, step command.Step) (*reply, error) {
	body, err := protocol.Marshal(step)
	if err != nil {
		return nil, err
	}
	return v.do(ctx, http.MethodPost, "/cmd", body)
}

func (v *visit) do(ctx context.Context, method, path string, body []byte) (*reply, error) {
	request, err := http.NewRequestWithContext(ctx, method, v.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Espai", "1")
	request.Header.Set("X-Espai-Agent", transport.AgentOf(ctx))
	if v.Token != "" {
		request.Header.Set("Authorization", "Bearer "+v.Token)
	}
	response, err := v.client.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	}
	if err != nil {
		return nil, fault.BrowserGone.Errorf("the host did not answer, so the call may or may not have had its effect: %w", err)
	}
	return &reply{response.StatusCode, response.Header.Get("Content-Type"), response.Header.Get("X-Espai-Notice"), response.Header.Get("X-Espai-Scale"), body}, nil
}

type reply struct {
	status    int
	mediaType string
	notice    string // of what espai did to cure the tab
	scale     string // of a screenshot
	body      []byte
}

func (r *reply) content() sdk.Content {
	switch {
	case len(r.body) > maxReply:
		return text(fmt.Sprintf("The command ran, but its reply is over %d MiB. Ask for less, or give \"save\" a path.", maxReply>>20))
	case r.mediaType == "image/png", r.mediaType == "image/jpeg":
		return &sdk.ImageContent{MIMEType: r.mediaType, Data: r.body}
	case r.mediaType == "application/pdf", !utf8.Valid(r.body):
		uri := fmt.Sprintf("espai:reply/%x", crc32.ChecksumIEEE(r.body))
		return &sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: uri, MIMEType: r.mediaType, Blob: r.body}}
	}
	return text(strings.TrimSuffix(string(r.body), "\n"))
}
