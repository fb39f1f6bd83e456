// Package nativemsg is the host's side of Chromium's native messaging: the
// frames on stdin and stdout, and the manifest that lets a browser start the host.
//
// A frame is a 32-bit length in the machine's byte order, then that many bytes
// of JSON. The browser closes the port on a frame of more than [MaxFrame] bytes,
// so [Write] sends a longer message as a run of chunks:
//
//	{"$chunk":"a piece of the JSON text","more":true}
//	{"$chunk":"the last piece","more":false}
//
// The extension joins the pieces and parses the result.
//
// Match its errors with errors.Is and browser.ErrTooLarge or browser.ErrBadValue.
package nativemsg

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/espai/espai/internal/fault"
)

const (
	// MaxFrame is the most that a browser accepts in one frame.
	MaxFrame = 1 << 20
	// MaxMessage is the longest message in either direction: the most that a browser sends.
	MaxMessage = 64 << 20

	headerSize = 4
	// Quoting makes at most six bytes of one, so a piece this long fits a frame.
	pieceSize = MaxFrame / 8
)

// Read returns the next message from the browser, in a buffer of its own.
// It returns io.EOF once the browser has gone, and io.ErrUnexpectedEOF if that
// was within a message. After any error the stream is unusable.
//
// Read takes no byte past the message: wrap r in a bufio.Reader to save system calls.
func Read(r io.Reader) ([]byte, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	length := binary.NativeEndian.Uint32(header[:])
	if length > MaxMessage {
		return nil, fault.TooLarge.Errorf(
			"a frame claims %d bytes and the limit is %d: the input is not a browser's native messaging", length, MaxMessage)
	}
	message := []byte{}
	for size := int(length); len(message) < size; {
		// The buffer grows with what arrives, not with what the header claims.
		have := len(message)
		want := min(size, max(MaxFrame, 8*have))
		message = slices.Grow(message, want-have)[:want]
		if _, err := io.ReadFull(r, message[have:]); errors.Is(err, io.EOF) {
			return nil, io.ErrUnexpectedEOF
		} else if err != nil {
			return nil, err
		}
	}
	return message, nil
}

// Write sends a JSON message to the browser, with one write to w for each frame.
// A message past [MaxMessage] is refused with nothing written.
// Calls for one stream must not overlap.
func Write(w io.Writer, message []byte) error {
	if len(message) > MaxMessage {
		return fault.TooLarge.Errorf("the message has %d bytes and the limit is %d: nothing was sent", len(message), MaxMessage)
	}
	if len(message) <= MaxFrame {
		return writeFrame(w, message)
	}
	for len(message) > 0 {
		end := pieceEnd(message)
		frame, err := json.Marshal(chunk{Piece: string(message[:end]), More: end < len(message)})
		if err != nil {
			return fmt.Errorf("encode a chunk: %w", err)
		}
		if err := writeFrame(w, frame); err != nil {
			return err
		}
		message = message[end:]
	}
	return nil
}

type chunk struct {
	Piece string `json:"$chunk"`
	More  bool   `json:"more"`
}

// pieceEnd returns where the first piece of text ends, between two characters.
func pieceEnd(text []byte) int {
	if len(text) <= pieceSize {
		return len(text)
	}
	end := pieceSize
	for end > pieceSize-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

func writeFrame(w io.Writer, payload []byte) error {
	frame := make([]byte, 0, headerSize+len(payload))
	frame = binary.NativeEndian.AppendUint32(frame, uint32(len(payload))) //nolint:gosec // at most MaxFrame
	_, err := w.Write(append(frame, payload...))
	return err
}
