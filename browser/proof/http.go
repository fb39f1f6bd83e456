package proof

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/netcap"
)

// maxBodies is how many of the page's latest responses are searched for a text.
const maxBodies = 20

// responses are those of one iteration.
type responses struct {
	fetched []response // by the run itself
	log     *netcap.Log
	after   int // the last request from before the iteration
}

type response struct {
	url    string
	status int
	ms     float64
	body   string
	id     int // in the tab's log, if it is the page's own
}

func (r response) String() string {
	return fmt.Sprintf("%s answered %d", withoutAccess(r.url), r.status)
}

// has reports a status other than the wanted one or, if that is zero, an error's.
func (r response) has(status int) error {
	if status == 0 && r.status >= http.StatusBadRequest {
		return errors.New(r.String())
	} else if status != 0 && r.status != status {
		return fmt.Errorf("%s, not %d", r, status)
	}
	return nil
}

func (r *runner) get(ctx context.Context, address string) (response, error) {
	if err := r.sites.check(address); err != nil {
		return response{}, err
	}
	if r.Get == nil {
		return response{}, unjudgeable("the run has no way to make requests: set Options.Get, as with specs.Getter")
	}
	start := time.Now()
	status, body, err := r.Get(ctx, address, r.sites.check)
	got := response{url: address, status: status, body: body, ms: time.Since(start).Seconds() * 1000}
	if err == nil {
		r.responses.fetched = append(r.responses.fetched, got)
	}
	return got, err
}

func (r *runner) observeHTTP(ctx context.Context, o Observation) (string, error) {
	got, err := r.get(ctx, r.address(o.URL))
	if err = cmp.Or(err, got.has(o.Expect.Status)); err != nil {
		return "", err
	}
	if wanted := r.args.text(o.Expect.BodyIncludes); !strings.Contains(got.body, wanted) {
		return "", fmt.Errorf(`%s, without "%s"`, got, wanted)
	}
	return got.String(), nil
}

// ownRequests are those for documents and data that the spec's sites have answered, oldest first.
func (r *runner) ownRequests() []netcap.Request {
	if r.responses.log == nil {
		return nil
	}
	return only(r.responses.log.Since(r.responses.after), func(q netcap.Request) bool {
		return q.Status != 0 && (q.Type == "document" || q.Type == "fetch" || q.Type == "xhr") && r.sites.check(q.URL) == nil
	})
}

func (r *runner) ownResponses() (own []response) {
	for _, q := range r.ownRequests() {
		own = append(own, response{url: q.URL, status: q.Status, id: q.ID})
	}
	return own
}

// latest returns the last response from a URL. Its query counts only if the spec gives one.
func (r *runner) latest(ctx context.Context, template string) (response, error) {
	seen := slices.Concat(r.responses.fetched, r.ownResponses())
	if template == "" && len(r.responses.fetched) > 0 {
		seen = r.responses.fetched
	}
	address := r.address(template)
	for _, got := range slices.Backward(seen) {
		if bare, _, _ := strings.Cut(got.url, "?"); template == "" || samePage(got.url, address) || samePage(bare, address) {
			return got, nil
		}
	}
	// After an action, a request of the run's own would hide that the page made none.
	if r.evidence.Risk == Low {
		return r.get(ctx, address)
	}
	return response{}, fault.NoMatch.Errorf("the run saw no response from %s", address)
}

func (r *runner) httpResponse(ctx context.Context, a Assertion) (string, error) {
	got, err := r.latest(ctx, a.URL)
	if err = cmp.Or(err, got.has(a.Status)); err != nil || a.DurationUnder == 0 {
		return got.String(), err
	}
	if got.id != 0 {
		if got.ms, err = r.responses.duration(ctx, got); err != nil {
			return "", err
		}
	}
	if got.ms >= a.DurationUnder {
		return "", fmt.Errorf("%s in %.0f ms, not under %v", got, got.ms, a.DurationUnder)
	}
	return fmt.Sprintf("%s in %.0f ms", got, got.ms), nil
}

// duration returns the milliseconds that one of the page's requests took, which only the log's archive tells.
func (r *responses) duration(ctx context.Context, got response) (float64, error) {
	if slices.ContainsFunc(r.log.Pending(), func(q netcap.Request) bool { return q.ID == got.id }) {
		return 0, fault.NoMatch.Errorf("%s, and has not ended", got)
	}
	var archive struct {
		Log struct{ Entries []struct{ Time float64 } }
	}
	data, err := r.log.HAR(ctx, &netcap.HAROptions{Since: got.id - 1})
	if err != nil || json.Unmarshal(data, &archive) != nil || len(archive.Log.Entries) == 0 || archive.Log.Entries[0].Time <= 0 {
		return 0, unjudgeable("the browser did not say how long " + withoutAccess(got.url) + " took")
	}
	return archive.Log.Entries[0].Time, nil
}

func (r *runner) responseBodyIncludes(ctx context.Context, text string) (string, error) {
	own := r.ownResponses()
	seen := slices.Concat(own[max(len(own)-maxBodies, 0):], r.responses.fetched)
	read := 0
	for _, got := range slices.Backward(seen) {
		if got.id != 0 {
			body, _, err := r.responses.log.Raw(ctx, got.id)
			if err != nil {
				continue // the browser no longer holds it
			}
			got.body = string(body)
		}
		if read++; strings.Contains(got.body, text) {
			return fmt.Sprintf(`%s, with "%s"`, got, text), nil
		}
	}
	if read == 0 {
		return "", unjudgeable("the run saw no response with a body; add an http observation")
	}
	return "", fault.NoMatch.Errorf(`none of the run's %d responses holds "%s"`, read, text)
}
