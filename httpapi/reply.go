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

func (h *Handler) failureOf(r *http.Request, err error) (int, status.Failure) {
	if cause := context.Cause(r.Context()); fault.KindOf(err) == "" && cause != nil {
		err = cause
	}
	code, failure := status.Of(err)
	if failure.Code == status.Internal && !errors.Is(err, context.Canceled) {
		h.log.Error("a call failed unexpectedly", "route", r.Pattern, "error", err)
	}
	return code, failure
}

func (h *Handler) fail(w http.ResponseWriter, r *http.Request, err error) {
	status, body := h.failureOf(r, err)
	data, _ := protocol.Marshal(body) // two strings
	write(w, status, typeJSON, append(data, '\n'))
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
		write(w, http.StatusOK, cmp.Or(result.Type, "application/octet-stream"), result.Data)
	default:
		data, err := protocol.Marshal(result)
		if err != nil {
			h.fail(w, r, err)
			return
		}
		write(w, http.StatusOK, typeJSON, append(data, '\n'))
	}
}

func write(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // a caller that has left needs no reply
}
