package protocol

import (
	"context"
	"encoding/base64"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/io"

	"github.com/espai/espai/internal/fault"
)

// ReadStream reads one of the IO domain's streams to its end, and closes it.
func ReadStream(ctx context.Context, s cdp.Session, handle io.StreamHandle, limit int) ([]byte, error) {
	defer Send(ctx, s, io.Close, io.CloseParams{Handle: handle})
	var data []byte
	for {
		// Not io.ReadResult, which decodes the text by itself and refuses half an emoji.
		var chunk struct {
			Data   string `json:"data"`
			Base64 bool   `json:"base64Encoded"`
			EOF    bool   `json:"eof"`
		}
		err := Start(ctx, s, io.Read.Method, io.ReadParams{Handle: handle, Size: 1 << 20})(&chunk)
		if chunk.Base64 {
			data, err = base64.StdEncoding.AppendDecode(data, []byte(chunk.Data))
		} else {
			data = append(data, chunk.Data...)
		}
		switch {
		case err != nil:
			return nil, err
		case len(data) > limit:
			return nil, fault.TooLarge.Errorf("the result is past the limit of %d MiB", limit>>20)
		case chunk.EOF:
			return data, nil
		}
	}
}
