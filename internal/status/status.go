// Package status is the one place where errors become HTTP replies.
package status

import (
	"encoding/json"
	"net/http"

	"github.com/espai/espai/internal/fault"
)

// The kinds that only HTTP has.
const (
	WrongMethod fault.Kind = "method_not_allowed"
	Forbidden   fault.Kind = "forbidden"
	NotJSON     fault.Kind = "unsupported_media_type"
	Internal    fault.Kind = "internal"
)

var statuses = map[fault.Kind]int{
	fault.BadRequest:       http.StatusBadRequest,
	Forbidden:              http.StatusForbidden,
	NotJSON:                http.StatusUnsupportedMediaType,
	WrongMethod:            http.StatusMethodNotAllowed,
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
	fault.SiteBlocked:      http.StatusLocked,
	fault.NotAllowed:       http.StatusLocked,
	fault.Unsupported:      http.StatusNotImplemented,
	fault.NavigationFailed: http.StatusBadGateway,
	fault.TabCrashed:       http.StatusBadGateway,
	fault.BrowserGone:      http.StatusServiceUnavailable,
	fault.Timeout:          http.StatusGatewayTimeout,
}

// Failure is the body of an error.
type Failure struct {
	Code    fault.Kind `json:"error"`
	Message string     `json:"message"`
	// Changes are what an action that failed has changed all the same.
	Changes []string `json:"changes,omitzero"`
}

// Of returns the status and the body for err.
func Of(err error) (int, Failure) {
	err = fault.ForAgents(err)
	kind := fault.KindOf(err)
	if status, known := statuses[kind]; known {
		return status, Failure{kind, err.Error(), fault.ChangesOf(err)}
	}
	return http.StatusInternalServerError, Failure{Code: Internal, Message: err.Error()}
}

// Write answers a request with err.
func Write(w http.ResponseWriter, err error) {
	code, failure := Of(err)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(failure) // a caller that has left needs no reply
}
