package devtools

import (
	"bufio"
	"errors"
	"io"

	"github.com/espai/espai/internal/wire/link"
)

// Conn carries whole protocol messages. Read returns a message that is longer
// than link.MaxMessage cut to one byte more than that.
type Conn = link.Conn

// Pipe returns the connection of --remote-debugging-pipe, where a zero byte ends each message.
func Pipe(in io.ReadCloser, out io.WriteCloser) Conn {
	return pipe{in: in, out: out, buffered: bufio.NewReaderSize(in, 64<<10)}
}

type pipe struct {
	in       io.Closer
	out      io.WriteCloser
	buffered *bufio.Reader
}

func (p pipe) Read() ([]byte, error) {
	var message []byte
	for {
		piece, err := p.buffered.ReadSlice(0)
		if err == nil {
			piece = piece[:len(piece)-1]
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		message = append(message, piece[:min(len(piece), link.MaxMessage+1-len(message))]...)
		if err == nil {
			return message, nil
		}
	}
}

func (p pipe) Write(message []byte) error {
	_, err := p.out.Write(append(message, 0))
	return err
}

func (p pipe) Close() error { return errors.Join(p.out.Close(), p.in.Close()) }
