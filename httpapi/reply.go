package httpapi

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"

	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/status"
)

const (
	typeJSON = "application/json"
	typeText = "text/plain; charset=utf-8"
)

// explain prefers the reason for which a request ended to an error of no kind, and logs what nobody expected.
func (h *Handler) explain(r *http.Request, err error) error {
	if p, ok := errors.AsType[*fault.PanicError](err); ok {
		h.panics.Error(p.In+" panicked", "route", r.Pattern, "panic", p.Value, "stack", p.Stack)
		return err
	}
	if cause := context.Cause(r.Context()); fault.KindOf(err) == "" && cause != nil {
		err = cause
	}
	if _, failure := status.Of(err); failure.Code == status.Internal && !errors.Is(err, context.Canceled) {
		h.log.Error("a call failed unexpectedly", "route", r.Pattern, "error", err)
	}
	return err
}

func (h *Handler) fail(w http.ResponseWriter, r *http.Request, err error) {
	status.Write(w, h.explain(r, err))
}

func (h *Handler) reply(w http.ResponseWriter, r *http.Request, result any) {
	if noticed, ok := result.(command.Noticed); ok {
		w.Header().Set("X-Espai-Notice", noticed.Notice)
		if blob, ok := noticed.Result.(*command.Blob); ok {
			result = blob
		}
	}
	switch result := result.(type) {
	case string:
		write(w, http.StatusOK, typeText, []byte(result))
	case *command.Blob:
		if result.Scale != 0 {
			w.Header().Set("X-Espai-Scale", strconv.FormatFloat(result.Scale, 'g', 5, 64))
		}
		write(w, http.StatusOK, cmp.Or(result.Type, "application/octet-stream"), result.Data)
	default:
		h.writeJSON(w, r, http.StatusOK, result)
	}
}

func (h *Handler) writeJSON(w http.ResponseWriter, r *http.Request, code int, value any) {
	data, err := encode(value)
	if err != nil {
		h.fail(w, r, err)
		return
	}
	write(w, code, typeJSON, append(data, '\n'))
}

// encode may run a custom result's own MarshalJSON.
func encode(value any) (_ []byte, err error) {
	defer fault.Recover(&err, "the encoding of the result")
	return protocol.Marshal(value)
}

func write(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // a caller that has left needs no reply
}
