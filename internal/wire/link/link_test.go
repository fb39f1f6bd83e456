package link_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"testing"
	"testing/synctest"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/wire/link"
)

// echo is a browser that sends back each message.
type echo struct {
	messages chan []byte
	closed   chan struct{}
}

func newEcho() echo { return echo{make(chan []byte), make(chan struct{})} }

func (e echo) Read() ([]byte, error) {
	select {
	case message := <-e.messages:
		return message, nil
	case <-e.closed:
		return nil, io.EOF
	}
}

func (e echo) Write(message []byte) error {
	select {
	case e.messages <- message:
		return nil
	case <-e.closed:
		return io.ErrClosedPipe
	}
}

func (e echo) Close() error {
	close(e.closed)
	return nil
}

func Example() {
	l := link.New(newEcho())
	defer l.Close()
	l.Start(func(message []byte) error {
		var id int64
		_, err := fmt.Sscanf(string(message), "call %d", &id)
		l.Reply(id, message, nil)
		return err
	})

	wait := l.Call(context.Background(), link.Session{}, func(id int64) ([]byte, error) {
		return fmt.Appendf(nil, "call %d", id), nil
	})
	reply, err := wait()
	fmt.Println(string(reply), err)
	// Output: call 1 <nil>
}

func TestAnUnhurriedCommandWaitsForTheNextButNotForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := link.New(newEcho())
		defer l.Close()
		written := make(chan string, 3)
		l.Start(func(message []byte) error {
			written <- string(message)
			return nil
		})
		send := func(ctx context.Context, text string, want int) {
			l.Call(ctx, link.Session{}, func(int64) ([]byte, error) { return []byte(text), nil })
			if synctest.Wait(); len(written) != want {
				t.Fatalf("after %s, %d messages are written, want %d", text, len(written), want)
			}
		}
		send(protocol.Unhurried(t.Context()), "a", 0)
		send(t.Context(), "b", 2)
		send(protocol.Unhurried(t.Context()), "c", 2)
		if got := <-written + <-written + <-written; got != "abc" {
			t.Errorf("the order is %s", got)
		}
	})
}

func TestUnreadCommandsAreBounded(t *testing.T) {
	l := link.New(newEcho()) // never started, so nothing is written
	message := make([]byte, link.MaxMessage)
	var wait link.Wait
	for range 5 {
		wait = l.Call(t.Context(), link.Session{}, func(int64) ([]byte, error) { return message, nil })
	}
	if _, err := wait(); !errors.Is(err, fault.Timeout) {
		t.Errorf("got %v, want a refusal", err)
	}
}
