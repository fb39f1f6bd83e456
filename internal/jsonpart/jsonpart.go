// Package jsonpart answers questions about a JSON document as it streams by: what is at a path, and what shape that has.
package jsonpart

import (
	"bytes"
	"errors"
	"io"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/secret"
)

// spacing is how many times its compact size a value may take with its indentation.
const spacing = 16

// ErrNotJSON is wrapped by the error for a document that does not parse.
var ErrNotJSON = errors.New("is not JSON, so it has no shape or path")

// lenient reads JSON as a page would.
func lenient() []jsontext.Options {
	return []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
}

// Part is the value at a path.
type Part struct {
	// Shape reads like {total:number,items:[200×{id:number,tag?:string|null}]}.
	Shape string
	// Value has no spaces, needless escapes or halves of emoji, and its numbers keep their digits. It is nil if it is too large.
	Value []byte
	// Size is the bytes of Value or, without one, of its text in the document.
	Size int
}

// Read reads a whole document, and returns the part that a JSON Pointer names.
// It keeps a value of up to most bytes, or of any size if that is negative.
func Read(document io.Reader, path string, most int) (Part, error) {
	source := &copier{Reader: document}
	decoder := jsontext.NewDecoder(source, lenient()...)
	if err := seek(decoder, path); err != nil {
		return Part{}, explain(err)
	}
	start := decoder.InputOffset()
	source.copied, source.on, source.most = bytes.Clone(decoder.UnreadBuffer()), true, most*spacing
	var s shape
	err := s.add(decoder, maxShapeDepth)
	source.on = false
	part := Part{Size: int(decoder.InputOffset() - start)}
	if err == nil {
		err = finish(decoder)
	}
	if err != nil {
		return Part{}, explain(err)
	}
	if part.Shape = s.String(); part.Size <= len(source.copied) {
		value := jsontext.Value(bytes.TrimLeft(source.copied[:part.Size], ":, \t\r\n"))
		if err = value.Format(lenient()...); most < 0 || len(value) <= most {
			part.Value = value
		}
		part.Size = len(value)
	}
	return part, explain(err)
}

// Masked hides the secrets in the value at a path, which its own key may be all that tells of.
func Masked(value []byte, path string) []byte {
	key := "{" + strconv.QuoteToASCII(jsontext.Pointer(path).LastToken()) + ":"
	masked := []byte(secret.Body(key + string(value) + "}"))
	return bytes.TrimSuffix(bytes.TrimPrefix(masked, []byte(key)), []byte("}"))
}

// copier keeps a copy of what is read while it is on, until that is past most bytes.
type copier struct {
	io.Reader
	on     bool
	most   int
	copied []byte
}

func (c *copier) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if c.on && (c.most < 0 || len(c.copied) <= c.most) {
		c.copied = append(c.copied, p[:n]...)
	}
	return n, err
}

// finish checks the rest of the document.
func finish(decoder *jsontext.Decoder) error {
	for decoder.StackDepth() > 0 {
		if _, err := decoder.ReadToken(); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	if errors.Is(err, io.EOF) {
		return nil
	} else if err == nil {
		err = &jsontext.SyntacticError{ByteOffset: decoder.InputOffset(), Err: errors.New("a second value")}
	}
	return err
}

func explain(err error) error {
	if _, bad := errors.AsType[*jsontext.SyntacticError](err); bad || errors.Is(err, io.EOF) {
		return fault.BadValue.Errorf("%w (%w)", ErrNotJSON, err)
	}
	return err
}
