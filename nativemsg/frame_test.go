package nativemsg_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/nativemsg"
)

func framed(length uint32, payload string) []byte {
	return append(binary.NativeEndian.AppendUint32(nil, length), payload...)
}

// writes keeps each write apart.
type writes [][]byte

func (w *writes) Write(p []byte) (int, error) {
	*w = append(*w, bytes.Clone(p))
	return len(p), nil
}

func TestMessageAtTheLimitIsOneFrame(t *testing.T) {
	message := strings.Repeat("1", nativemsg.MaxFrame)
	var out writes
	if err := nativemsg.Write(&out, []byte(message)); err != nil {
		t.Fatal(err)
	}
	if len(out) != 1 || !bytes.Equal(out[0], framed(nativemsg.MaxFrame, message)) {
		t.Errorf("got %d writes, want one plain frame", len(out))
	}
}

func TestChunksFitAndJoin(t *testing.T) {
	// The first grows most when quoted. The offsets put each byte of a character on a boundary.
	for offset, unit := range []string{"<", "😀", "😀", "😀", "😀", `\"`} {
		message := `"` + strings.Repeat("x", offset) + strings.Repeat(unit, nativemsg.MaxFrame/len(unit)) + `"`
		var out writes
		if err := nativemsg.Write(&out, []byte(message)); err != nil {
			t.Fatal(err)
		}
		var joined strings.Builder
		for i, write := range out {
			frame, err := nativemsg.Read(bytes.NewReader(write))
			var chunk struct {
				Piece string `json:"$chunk"`
				More  bool   `json:"more"`
			}
			if err := errors.Join(err, json.Unmarshal(frame, &chunk)); err != nil {
				t.Fatal(err)
			}
			if len(frame) > nativemsg.MaxFrame || chunk.More != (i < len(out)-1) {
				t.Errorf("%s: frame %d of %d has %d bytes and more=%v", unit, i, len(out), len(frame), chunk.More)
			}
			joined.WriteString(chunk.Piece)
		}
		if joined.String() != message {
			t.Errorf("%s at offset %d: the pieces do not make the message", unit, offset)
		}
	}
}

func TestWriteRefusesPastTheLimit(t *testing.T) {
	var out writes
	if err := nativemsg.Write(&out, make([]byte, nativemsg.MaxMessage+1)); !errors.Is(err, fault.TooLarge) || len(out) > 0 {
		t.Errorf("got %v after %d writes", err, len(out))
	}
}

func TestRead(t *testing.T) {
	long := strings.Repeat("0123456789", 1<<20)
	for name, test := range map[string]struct {
		input []byte
		want  string
		err   error
	}{
		"short":       {input: framed(2, "{}next"), want: "{}"},
		"long":        {input: framed(10<<20, long), want: long},
		"nothing":     {err: io.EOF},
		"half header": {input: []byte{2, 0}, err: io.ErrUnexpectedEOF},
		"only header": {input: framed(2, ""), err: io.ErrUnexpectedEOF},
		"half body":   {input: framed(2, "{"), err: io.ErrUnexpectedEOF},
		"too large":   {input: framed(nativemsg.MaxMessage+1, ""), err: fault.TooLarge},
	} {
		got, err := nativemsg.Read(iotest.HalfReader(bytes.NewReader(test.input)))
		if string(got) != test.want || !errors.Is(err, test.err) {
			t.Errorf("%s: got %d bytes and %v, want %d and %v", name, len(got), err, len(test.want), test.err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(append(framed(2, "{}"), framed(0, "")...))
	f.Add(framed(1<<31, "x"))
	f.Fuzz(func(t *testing.T, input []byte) {
		in := bytes.NewReader(input)
		var again bytes.Buffer
		for {
			message, err := nativemsg.Read(in)
			if err != nil {
				if clean := bytes.Equal(again.Bytes(), input); clean != errors.Is(err, io.EOF) || !bytes.HasPrefix(input, again.Bytes()) {
					t.Errorf("read %q, then %v", again.Bytes(), err)
				}
				return
			}
			again.Write(framed(uint32(len(message)), string(message))) //nolint:gosec // at most MaxMessage
		}
	})
}
