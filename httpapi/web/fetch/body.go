package fetch

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/pdftext"
)

const pdfType = "application/pdf"

func (c *Client) read(ctx context.Context, response *http.Response) (*Response, error) {
	final := *response.Request.URL
	final.User = nil
	mediaType, params, _ := mime.ParseMediaType(response.Header.Get("Content-Type")) // a malformed one is absent
	result := &Response{URL: final.String(), Status: response.StatusCode, Type: mediaType}
	// Servers often give a PDF as bytes of no particular type.
	stream := bufio.NewReader(response.Body)
	isPDF := false
	if c.ReadPDF != nil && !isText(mediaType) {
		start, _ := stream.Peek(len("%PDF-")) // the read below meets the same error
		isPDF = mediaType == pdfType && response.StatusCode < 400 || string(start) == "%PDF-"
	}
	if mediaType != "" && !isText(mediaType) && !isPDF {
		return nil, errNotText(result)
	}
	// net/http asks for gzip alone, and removes the header when it has undone it.
	if coding := response.Header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return nil, fault.NavigationFailed.Errorf("the server used the encoding %q, which was not asked for; open the URL in a tab", clip(coding))
	}
	limit := int64(cmp.Or(c.MaxBytes, DefaultMaxBytes))
	tooLarge := fault.TooLarge.Errorf("the body is over %d bytes; open the URL in a tab, and read a part with within=REF", limit)
	if isPDF && c.MaxBytes == 0 {
		limit, tooLarge = pdftext.MaxBytes, pdftext.ErrTooLarge
	}
	if response.ContentLength > limit {
		return nil, tooLarge
	}
	body, err := io.ReadAll(io.LimitReader(stream, limit+1))
	if err != nil {
		return nil, failure(ctx, err)
	} else if int64(len(body)) > limit {
		return nil, tooLarge
	}
	if isPDF {
		pages, err := c.ReadPDF(ctx, body)
		if errors.Is(err, context.DeadlineExceeded) {
			return nil, fault.Timeout.Errorf("the PDF came, but was not read in time; try again")
		} else if err != nil {
			return nil, err
		}
		result.Type, result.Body = pdfType, pdftext.Of(pages).Text()+"\n"
		return result, nil
	}
	if mediaType == "" {
		if result.Type, _, _ = strings.Cut(http.DetectContentType(body), ";"); !isText(result.Type) {
			return nil, errNotText(result)
		}
	}
	label := params["charset"]
	if result.Type != "text/html" {
		label = cmp.Or(label, "utf-8") // only HTML names its charset within
	}
	encoding, _, _ := charset.DetermineEncoding(body, "text/plain; charset="+label)
	if body, err = encoding.NewDecoder().Bytes(body); err != nil {
		return nil, failure(ctx, err)
	}
	result.Body = strings.ToValidUTF8(strings.TrimPrefix(string(body), "\ufeff"), "\ufffd") // what only looks like UTF-8 is not decoded
	return result, nil
}

func isText(mediaType string) bool {
	kind, subtype, _ := strings.Cut(mediaType, "/")
	switch strings.TrimPrefix(subtype[strings.LastIndexByte(subtype, '+')+1:], "x-") {
	case "json", "ndjson", "jsonl", "xml", "yaml", "toml", "javascript", "sh", "sql":
		return true
	}
	return kind == "text"
}

func errNotText(r *Response) error {
	return fault.BadValue.Errorf("the answer (status %d) is %s, which is not read as text; download it with curl, or open it in a tab",
		r.Status, clip(r.Type))
}
