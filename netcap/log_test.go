package netcap_test

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/chromedp/cdproto/cdp"
	"pgregory.net/rapid"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/netcap"
)

// source stands for a session that is never asked anything.
type source struct{ cdp.Session }

func request(log *netcap.Log, id int, url string, start, end float64) {
	s := source{}
	log.Feed().Observe(s, "Network.requestWillBeSent", fmt.Appendf(nil,
		`{"requestId":"%d","loaderId":"L","type":"Fetch","timestamp":%g,"request":{"method":"GET","url":%q}}`, id, start, url))
	log.Feed().Observe(s, "Network.loadingFinished", fmt.Appendf(nil, `{"requestId":"%d","timestamp":%g}`, id, end))
}

func TestHeadersThatWerePromisedAreAwaited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := netcap.New(nil)
		tell := func(method, fields string) {
			log.Feed().Observe(source{}, "Network."+method, []byte(`{"requestId":"r",`+fields+`}`))
		}
		tell("requestWillBeSent", `"request":{"method":"GET","url":"http://a/"}`)
		tell("responseReceived", `"response":{"status":200},"hasExtraInfo":true`)
		got := make(chan *netcap.Detail)
		go func() {
			d, _ := log.Get(t.Context(), 1, nil)
			got <- d
		}()
		synctest.Wait()
		tell("requestWillBeSentExtraInfo", `"headers":{"Cookie":"a"}`)
		tell("responseReceivedExtraInfo", `"headers":{"Set-Cookie":"b"}`)
		if d := <-got; d.RequestHeaders["cookie"] == "" || d.ResponseHeaders["set-cookie"] == "" {
			t.Errorf("the headers are %v and %v", d.RequestHeaders, d.ResponseHeaders)
		}
	})
}

func TestEventsMergeInAnyOrder(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	const start = `{"requestId":"r","loaderId":"L","type":"XHR",`
	rapid.Check(t, func(t *rapid.T) {
		events := map[string][]string{
			"requestWillBeSent": {
				start + `"request":{"method":"POST","url":"http://a/1"}}`,
				start + `"request":{"method":"GET","url":"http://a/2"},"redirectResponse":{"status":303},"redirectHasExtraInfo":true}`,
			},
			"requestWillBeSentExtraInfo": {start + `"headers":{"Hop":"1"}}`, start + `"headers":{"Hop":"2"}}`},
			"responseReceivedExtraInfo":  {start + `"headers":{"Hop":"1"}}`, start + `"headers":{"Hop":"2"}}`},
			"responseReceived":           {start + `"response":{"status":200}}`},
			"dataReceived":               {start + `"dataLength":3}`, start + `"dataLength":4}`},
			"loadingFinished":            {start + `"timestamp":1}`},
		}
		var methods []string
		for method, all := range events {
			methods = append(methods, slices.Repeat([]string{method}, len(all))...)
		}
		slices.Sort(methods)
		log := netcap.New(nil)
		for _, method := range rapid.Permutation(methods).Draw(t, "order") {
			log.Feed().Observe(source{}, "Network."+method, []byte(events[method][0]))
			events[method] = events[method][1:]
		}
		for i, want := range []string{"POST http://a/1 303 0 false 1 1", "GET http://a/2 200 7 false 2 2"} {
			d, err := log.Get(t.Context(), i+1, nil)
			if err != nil {
				t.Fatal(err)
			}
			got := fmt.Sprintf("%s %s %d %d %t %s %s", d.Method, d.URL, d.Status, d.Size, d.Pending, d.RequestHeaders["hop"], d.ResponseHeaders["hop"])
			if got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	})
}

func TestRecurring(t *testing.T) {
	for name, c := range map[string]struct {
		starts []float64
		lasts  float64
		url    string
		want   string
	}{
		"an interval":             {[]float64{1, 1.5, 2.02, 2.5}, 0.01, "/poll?t=%d", "..RR"},
		"off the interval":        {[]float64{1, 2, 3, 3.3}, 0.01, "/poll?t=%d", "..R."},
		"a burst":                 {[]float64{1, 1.001, 1.002, 1.003}, 0.01, "/row?id=%d", "...."},
		"other paths":             {[]float64{1, 2, 3}, 0.01, "/row/%d", "..."},
		"a long poll":             {[]float64{1, 6.01}, 5, "/wait", ".R"},
		"two slow steps of a job": {[]float64{1, 6.01}, 5, "/job?step=%d", ".."},
	} {
		log := netcap.New(nil)
		var got strings.Builder
		for i, start := range c.starts {
			url := strings.ReplaceAll(c.url, "%d", fmt.Sprint(i))
			request(log, i, url, start, start+c.lasts)
			got.WriteString(map[bool]string{true: "R", false: "."}[log.Since(i)[0].Recurring])
		}
		if got.String() != c.want {
			t.Errorf("%s: got %s, want %s", name, &got, c.want)
		}
	}
}

func TestBoundsAreNeverSilent(t *testing.T) {
	for _, options := range []*netcap.Options{{MaxRequests: 400}, {MaxBytes: 400 << 10}} {
		log := netcap.New(options)
		for i := range 1000 {
			request(log, i, fmt.Sprint("http://a/", strings.Repeat("x", 100), i), 0, 0)
		}
		seen, since := 0, 0
		for more := true; more; {
			listing, err := log.List(t.Context(), &netcap.Query{Since: since, Max: 16_000})
			if err != nil {
				t.Fatal(err)
			}
			seen, since, more = seen+len(listing.Items), listing.Items[len(listing.Items)-1].ID, listing.More > 0
			if data, _ := protocol.Marshal(listing); len(data) > 16<<10 {
				t.Errorf("a page has %d bytes", len(data))
			}
			if listing.Dropped < 500 || listing.Dropped+seen+listing.More != 1000 || more && !strings.Contains(listing.Note, fmt.Sprint("since=", since)) {
				t.Fatalf("%d dropped, %d seen, %d more: %s", listing.Dropped, seen, listing.More, listing.Note)
			}
		}
		for id, want := range map[int]string{1: "dropped", 1001: "no request 1001"} {
			if _, err := log.Get(t.Context(), id, nil); !errors.Is(err, fault.NoMatch) || !strings.Contains(err.Error(), want) {
				t.Errorf("Get(%d): %v", id, err)
			}
		}
	}
}
