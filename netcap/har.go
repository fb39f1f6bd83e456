package netcap

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/secret"
	"github.com/espai/espai/internal/version"
)

// MaxHARBodies is how many bytes of responses a HAR holds. A body that does not fit has a comment instead.
const MaxHARBodies = 32 << 20

// HAROptions say what [Log.HAR] writes. Nil means every request, masked, without responses' bodies.
type HAROptions struct {
	Filter  string // as in [Query]
	Since   int
	Bodies  bool // adds the responses' bodies
	Secrets bool // shows cookies, credentials, and password and token fields in any body
}

type object = map[string]any

// HAR returns the log as an HTTP Archive, version 1.2.
func (l *Log) HAR(ctx context.Context, options *HAROptions) ([]byte, error) {
	w := harWriter{HAROptions: *cmp.Or(options, &HAROptions{}), room: MaxHARBodies}
	w.reader = l.reader(w.Secrets)
	matches, dropped := l.matching(&Query{Filter: w.Filter, Since: w.Since})
	entries := make([]object, len(matches))
	for i, e := range matches {
		e = l.withWire(ctx, e)
		entries[i] = w.entry(ctx, e, l.sentHeaders(e, w.Secrets))
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
	}
	log := object{"version": "1.2", "creator": object{"name": "espai", "version": version.Number}, "entries": entries}
	if dropped > 0 {
		log["comment"] = fmt.Sprintf("%d earlier requests were dropped to make room", dropped)
	}
	var archive bytes.Buffer
	encoder := json.NewEncoder(&archive) // it sorts the members, so two archives can be compared
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(object{"log": log})
	return archive.Bytes(), err
}

type harWriter struct {
	HAROptions
	reader
	room int
}

func (w *harWriter) entry(ctx context.Context, e *entry, sent map[string]string) object {
	if w.stuck != nil && !e.done {
		e.sessions = nil
	}
	got := headersOf(e.responseHeaders, e.wire.responses)
	address, httpVersion := e.url, strings.ToUpper(e.protocol)
	if !w.Secrets {
		address = secret.URL(address)
	}
	request := object{
		"method": e.Method, "url": address, "httpVersion": httpVersion, "queryString": queryOf(address),
		"headers": w.headers(sent), "cookies": w.cookies(strings.Split(sent["cookie"], ";")), "headersSize": -1, "bodySize": 0,
	}
	if len(e.sent.bytes) > 0 || e.sent.partial {
		request["postData"], request["bodySize"] = w.postData(ctx, e, sent["content-type"])
	}
	location := got["location"]
	if !w.Secrets {
		location = secret.URL(location)
	}
	response := object{
		"status": e.Status, "statusText": cmp.Or(e.statusText, http.StatusText(e.Status)), "httpVersion": httpVersion,
		"headers": w.headers(got), "cookies": w.cookies(strings.Split(got["set-cookie"], "\n")),
		"content": w.content(ctx, e), "redirectURL": location, "headersSize": -1, "bodySize": -1,
	}
	if e.Error != "" {
		response["_error"] = e.Error
	}
	var wait, receive float64
	if e.began > 0 { // a socket's start has no time
		answered := cmp.Or(e.answered, e.ended)
		wait, receive = milliseconds(answered-e.began), milliseconds(e.ended-answered)
	}
	return object{
		"startedDateTime": e.Started.UTC().Format("2006-01-02T15:04:05.000Z"), "time": wait + receive,
		"request": request, "response": response, "cache": object{},
		"timings":       object{"send": 0, "wait": wait, "receive": receive},
		"_resourceType": e.Type, "_id": e.ID,
	}
}

func milliseconds(seconds float64) float64 { return math.Round(max(seconds, 0) * 1000) }

// headers splits those that came more than once, which the browser joins with line breaks.
func (w *harWriter) headers(headers map[string]string) []pair {
	list := []pair{}
	for _, header := range pairs(headers) {
		for value := range strings.SplitSeq(header.Value, "\n") {
			if !w.Secrets {
				value = secret.Header(header.Name, value)
			}
			list = append(list, pair{header.Name, value})
		}
	}
	return list
}

func (w *harWriter) cookies(texts []string) []pair {
	list := []pair{}
	for _, text := range texts {
		text, _, _ = strings.Cut(text, ";")
		if name, value, ok := strings.Cut(strings.TrimSpace(text), "="); ok && w.Secrets {
			list = append(list, pair{name, value})
		} else if ok {
			list = append(list, pair{name, secret.Stars})
		}
	}
	return list
}

func queryOf(address string) []pair {
	list := []pair{}
	_, query, _ := strings.Cut(address, "?")
	unescape := func(text string) string {
		plain, _ := url.QueryUnescape(text)
		return cmp.Or(plain, text)
	}
	for member := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(member, "="); member != "" {
			list = append(list, pair{unescape(name), unescape(value)})
		}
	}
	return list
}

func (w *harWriter) postData(ctx context.Context, e *entry, contentType string) (_ object, size int) {
	data := object{"mimeType": contentType, "text": ""}
	if e.sent.partial && w.room < maxUpload {
		data["comment"] = "left out: the archive has no room for more bodies"
		return data, -1
	}
	sent, err := e.requestBody(ctx)
	w.room -= len(sent.bytes)
	switch text, ok := sent.text(); {
	case err != nil:
		data["comment"] = err.Error()
	case !ok:
		data["comment"] = "left out: the body is binary"
	default:
		if data["text"] = w.mask("", text); sent.note != "" {
			data["comment"] = sent.note
		}
	}
	return data, len(sent.bytes)
}

func (w *harWriter) content(ctx context.Context, e *entry) object {
	content := object{"size": e.Size, "mimeType": cmp.Or(e.Mime, "x-unknown")}
	if !w.Bodies || e.redirected {
		return content
	}
	var b body
	var err error
	if e.Size <= w.room {
		b, err = e.responseBody(ctx)
	}
	if errors.Is(err, fault.Timeout) {
		w.stuck = err
	}
	switch {
	case err != nil:
		content["comment"] = err.Error()
		return content
	case max(e.Size, len(b.bytes)) > w.room:
		content["comment"] = fmt.Sprintf("left out: an archive holds %d MiB of bodies; filter narrows it", MaxHARBodies>>20)
		return content
	case b.note != "":
		content["comment"] = b.note
	}
	w.room -= len(b.bytes)
	content["size"] = len(b.bytes)
	switch text, ok := b.text(); {
	case !ok || binaryMime.MatchString(e.Mime):
		content["text"], content["encoding"] = base64.StdEncoding.EncodeToString(b.bytes), "base64"
	default:
		content["text"] = w.mask(e.Type+" "+e.Mime, text)
	}
	return content
}
