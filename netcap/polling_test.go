package netcap_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/netcap"
)

func TestAWriteOnTheBeatIsNoPoll(t *testing.T) {
	// A request is "URL BODY", and # is its number. "blob" is a body that the browser does not pass on.
	for name, c := range map[string]struct{ poll, write string }{
		"a mutation":         {`/graphql {"query":"{ unread }"}`, `/graphql {"query":"mutation { save }"}`},
		"a poll with an id":  {`/rpc {"id":#,"method":"unread"}`, `/rpc {"id":#,"method":"save"}`},
		"a persisted query":  {`/graphql {"hash":"9f8a1","at":"12:0#"}`, `/graphql {"hash":"77c0e","at":"12:0#"}`},
		"a form":             {`/ajax action=heartbeat&n=#`, `/ajax action=save&n=#`},
		"a value in the URL": {`/api?do=poll&t=# `, `/api?do=save&t=# `},
		"an unknown body":    {`/sync `, `/sync blob`},
	} {
		for last, recurring := range map[string]bool{c.poll: true, c.write: false} {
			log := netcap.New(nil)
			for i, request := range []string{c.poll, c.poll, c.poll, last} {
				url, body, _ := strings.Cut(strings.ReplaceAll(request, "#", fmt.Sprint(i)), " ")
				sent := protocol.Params{"method": "POST", "url": url, "hasPostData": body != ""}
				if body != "blob" && body != "" {
					sent["postDataEntries"] = []protocol.Params{{"bytes": []byte(body)}}
				}
				if i == 3 {
					log.Feed().BeginAction()
				}
				event, err := protocol.Marshal(protocol.Params{"requestId": fmt.Sprint(i), "loaderId": "L", "type": "Fetch", "timestamp": i + 1, "request": sent})
				if err != nil {
					t.Fatal(err)
				}
				log.Feed().Observe(source{}, "Network.requestWillBeSent", event)
			}
			if got := log.Since(3)[0].Recurring; got != recurring {
				t.Errorf("%s: %s has Recurring %t", name, last, got)
			}
		}
	}
}
