package netcap

import (
	"encoding/base64"
	"io"
	"strings"
	"testing"

	"github.com/espai/espai/internal/protocol"
)

func TestALargeBodyIsDecodedInPieces(t *testing.T) {
	const escaped, plain = `\"é\\u\ud83c\udf4b語\n`, "\"é\\u🍋語\n"
	for shift := range len(escaped) {
		start := strings.Repeat("a", shift)
		want := start + strings.Repeat(plain, pieceSize/10)
		for _, result := range []string{
			`{"body":"\ufeff` + start + strings.Repeat(escaped, pieceSize/10) + `","base64Encoded":false}`,
			`{"base64Encoded":true, "body": "` + base64.StdEncoding.EncodeToString([]byte(want)) + `"}`,
		} {
			var got []byte
			stream := bodyStream{read: func(r io.Reader) { got, _ = io.ReadAll(r) }}
			if err := protocol.Unmarshal([]byte(result), &stream); err != nil || string(got) != want {
				t.Fatalf("shifted by %d: %d bytes, want %d: %v", shift, len(got), len(want), err)
			}
		}
	}
}
