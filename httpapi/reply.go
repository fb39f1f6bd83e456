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
)

const (
	typeJSON = "application/json"
	typeText = "text/plain; charset=utf-8"

	errMethod   fault.Kind = "method_not_allowed"
	errInternal fault.Kind = "internal"
)

// statuses is the one place where errors become statuses.
var statuses = map[fault.Kind]int{
	fault.BadRequest:       http.StatusBadRequest,
	errMethod:              http.StatusMethodNotAllowed,
	fault.NotActionable:    http.StatusConflict,
	fault.NotApplied:       http.StatusConflict,
	fault.Ambiguous:        http.StatusConflict,
	fault.DialogOpen:       http.StatusConflict,
	fault.RestrictedPage:   http.StatusConflict,
	fault.Leased:           http.StatusConflict,
	fault.Gone:             http.StatusGone,
	fault.TooLarge:         http.StatusRequestEntityTooLarge,
	fault.NoMatch:          http.StatusUnprocessableEntity,
	fault.BadValue:         http.StatusUnprocessableEntity,
	fault.ScriptError:      http.StatusUnprocessableEntity,
	fault.Paused:           http.StatusLocked,
	fault.Unsupported:      http.StatusNotImplemented,
	fault.NavigationFailed: http.StatusBadGateway,
	fault.TabCrashed:       http.StatusBadGateway,
	fault.BrowserGone:      http.StatusServiceUnavailable,
	fault.Timeout:          http.StatusGatewayTimeout,
}

// failure is the body of an error.
type failure struct {
	Code    fault.Kind `json:"error"`
	Message string     `json:"message"`
}

func (h *Handler) failureOf(r *http.Request, err error) (status int, _ failure) {
	kind := fault.KindOf(err)
	if cause := context.Cause(r.Context()); kind == "" && cause != nil {
		err, kind = cause, fault.KindOf(cause)
	}
	if status = statuses[kind]; status != 0 {
		return status, failure{kind, err.Error()}
	}
	if !errors.Is(err, context.Canceled) {
		h.log.Error("a call failed unexpectedly", "route", r.Pattern, "error", err)
	}
	return http.StatusInternalServerError, failure{errInternal, err.Error()}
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
