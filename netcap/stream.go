package netcap

import (
	"bufio"
	"bytes"
	"context"
	"encoding/base64"
	"io"
	"runtime/debug"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/network"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/espai/espai/internal/fault"
)

const (
	largeBody = 1 << 20
	hugeBody  = 16 << 20
	pieceSize = 64 << 10
)

// readText gives read the text of a response. A large one in JSON is decoded
// piece by piece from the browser's own message, and so never copied whole.
func (e *entry) readText(ctx context.Context, read func(io.Reader)) error {
	if e.done && e.Size >= largeBody && !e.hasTranscript() && strings.Contains(e.Mime, "json") {
		if e.Size >= hugeBody {
			defer debug.FreeOSMemory() // or the next question would find this one's message still in memory
		}
		for _, s := range e.sessions {
			stream := bodyStream{read: read}
			if err := e.ask(ctx, s, network.GetResponseBody.Method, bodyTimeout, &stream); stream.done || fault.KindOf(err) == fault.TooLarge {
				return err
			}
		}
	}
	b, err := e.responseBody(ctx) // which also says why there is none
	if err == nil {
		text, _ := b.text()
		read(strings.NewReader(text))
	}
	return err
}

// bodyStream is the result of Network.getResponseBody. It passes the body on while that is decoded.
type bodyStream struct {
	read func(io.Reader)
	done bool
}

// UnmarshalJSON implements json.Unmarshaler.
func (s *bodyStream) UnmarshalJSON(result []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(result), jsontext.AllowInvalidUTF8(true)) // which reads a Buffer in place
	_, err := decoder.ReadToken()
	var quoted []byte
	isBase64 := false
	for err == nil && decoder.PeekKind() == '"' {
		key, _ := decoder.ReadToken() // an error comes again with the value
		name := key.String()
		var value jsontext.Value
		value, err = decoder.ReadValue()
		if end := int(decoder.InputOffset()); name == "body" && value.Kind() == '"' {
			quoted = result[end-len(value)+1 : end-1]
		}
		isBase64 = isBase64 || name == "base64Encoded" && value.Kind() == 't'
	}
	if err != nil || len(quoted) == 0 {
		return err
	}
	var body io.Reader = &unquoter{rest: quoted}
	if isBase64 {
		body = base64.NewDecoder(base64.StdEncoding, body)
	}
	text := bufio.NewReader(body)
	if first, _, err := text.ReadRune(); err == nil && first != '\ufeff' {
		_ = text.UnreadRune() // it has just been read
	}
	s.read(text)
	s.done = true
	return nil
}

// unquoter reads what is between the quotes of a valid JSON string.
type unquoter struct {
	rest          []byte
	quoted, piece []byte // buffers
	unread        []byte
}

func (u *unquoter) Read(p []byte) (int, error) {
	if len(u.unread) == 0 {
		if len(u.rest) == 0 {
			return 0, io.EOF
		}
		end := pieceEnd(u.rest)
		u.quoted = append(append(append(u.quoted[:0], '"'), u.rest[:end]...), '"')
		u.piece, _ = jsontext.AppendUnquote(u.piece[:0], u.quoted) // half an emoji becomes U+FFFD
		u.rest, u.unread = u.rest[end:], u.piece
	}
	n := copy(p, u.unread)
	u.unread = u.unread[n:]
	return n, nil
}

// pieceEnd returns where to cut a string's escaped text, between two characters.
func pieceEnd(text []byte) int {
	for at := 0; at < len(text); {
		isEscape := text[at] == '\\'
		isUnicode := isEscape && text[at+1] == 'u'
		isSecondHalf := isUnicode && text[at+2]|0x20 == 'd' && text[at+3]|0x20 >= 'c'
		switch {
		case at >= pieceSize && utf8.RuneStart(text[at]) && !isSecondHalf:
			return at
		case isUnicode:
			at += len(`\u0000`)
		case isEscape:
			at += len(`\n`)
		default:
			at++
		}
	}
	return len(text)
}
