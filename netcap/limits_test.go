package netcap_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/netcap"
)

func TestARoutePastItsLimitsIsRefused(t *testing.T) {
	router := netcap.NewRouter()
	defer router.Close()
	if _, err := router.Add(netcap.Route{Action: netcap.Block, URL: strings.Repeat("x", 2001)}); !errors.Is(err, fault.BadRequest) {
		t.Errorf("a long pattern: %v", err)
	}
	long := map[string]string{"x": strings.Repeat("x", 32<<10)}
	if _, err := router.Add(netcap.Route{Action: netcap.Mock, URL: "x", Headers: long}); !errors.Is(err, fault.TooLarge) {
		t.Errorf("long headers: %v", err)
	}
}

func TestBodiesPastTheirLimitsAreLeftWithTheBrowser(t *testing.T) {
	log, s := netcap.New(nil), source{}
	defer log.Close()
	log.Feed().Observe(s, "Network.requestWillBeSent", fmt.Appendf(nil,
		`{"requestId":"1","loaderId":"L","type":"XHR","request":{"method":"POST","url":"http://a/","hasPostData":true,"headers":{"Content-Length":"%d"}}}`, 4<<20+1))
	log.Feed().Observe(s, "Network.responseReceived", []byte(`{"requestId":"1","response":{"status":200}}`))
	log.Feed().Observe(s, "Network.dataReceived", fmt.Appendf(nil, `{"requestId":"1","dataLength":%d}`, netcap.MaxHARBodies+1))
	log.Feed().Observe(s, "Network.loadingFinished", []byte(`{"requestId":"1"}`))
	archive, err := log.HAR(t.Context(), &netcap.HAROptions{Bodies: true})
	must.Do(t, err)
	has(t, string(archive), "an archive holds 32 MiB", "bodies past 4194304 are not read")
}

func TestWhatWasSentIsReadWithoutTheResponse(t *testing.T) {
	log, s := netcap.New(nil), source{} // which panics if the browser is asked
	defer log.Close()
	log.Feed().Observe(s, "Network.requestWillBeSent", []byte(
		`{"requestId":"1","loaderId":"L","type":"XHR","request":{"method":"POST","url":"http://a/","hasPostData":true,"postDataEntries":[{"bytes":"cT1sYW1w"}]}}`))
	log.Feed().Observe(s, "Network.responseReceived", []byte(`{"requestId":"1","response":{"status":200}}`))
	log.Feed().Observe(s, "Network.dataReceived", []byte(`{"requestId":"1","dataLength":50000000}`))
	log.Feed().Observe(s, "Network.loadingFinished", []byte(`{"requestId":"1"}`))
	d, err := log.Get(t.Context(), 1, &netcap.DetailOptions{Body: &netcap.Window{To: 100}, RequestOnly: true})
	if err != nil || d.RequestBody != "q=lamp" || d.Body != nil {
		t.Errorf("%+v, %v", d, err)
	}
}
