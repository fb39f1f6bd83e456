//go:build linux

package apps

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
)

func TestNodeRED(t *testing.T) {
	n := startNodeRED(t)
	n.runJobs(t, job{path: "/", do: n.signIn},
		job{"flow", "/", n.buildFlow},
	)
}

type nodeRED struct{ *server }

const nodeREDSettings = `const user = { username: %q, permissions: "*" };
const password = %q;
module.exports = {
  uiHost: "127.0.0.1",
  flowFile: "flows.json",
  telemetry: { enabled: false, updateNotification: false },
  editorTheme: { tours: false, palette: { catalogues: [] } },
  adminAuth: {
    type: "credentials",
    users: async (name) => (name === user.username ? user : null),
    authenticate: async (name, given) => (name === user.username && given === password ? user : null),
  },
};
`

// nodeREDFlows is an endpoint that lacks its middle and its wires.
const nodeREDFlows = `[
  {"id": "flow", "type": "tab", "label": "Greeting"},
  {"id": "in", "z": "flow", "type": "http in", "name": "Request", "url": "/greet", "method": "get", "x": 100, "y": 80, "wires": [[]]},
  {"id": "out", "z": "flow", "type": "http response", "name": "Reply", "x": 640, "y": 480, "wires": []}
]`

func startNodeRED(t *testing.T) nodeRED {
	bin := fromNPM(t, "node-red@4.1")
	n := nodeRED{newServer(t, bin)}
	n.write(t, "flows.json", nodeREDFlows)
	settings := n.write(t, "settings.js", fmt.Sprintf(nodeREDSettings, user, password))
	n.start(t, n.answers, bin+"/node-red", "--userDir", n.dir, "--settings", settings, "--port", n.port)
	return n
}

func (nodeRED) signIn(_ *testing.T, a *agent) {
	a.await("Username")
	a.do("fill", args{"fields": []args{{"name": "Username", "text": user}, {"name": "Password", "text": password}}})
	a.click("button", "Login")
	a.await("Greeting")
}

func (n nodeRED) buildFlow(t *testing.T, a *agent) {
	const code = "if (msg.req.query.name) {\n    msg.payload = \"Hello, \" + msg.req.query.name;\n}\nreturn msg;"
	// A node's ports follow its label, the input first.
	port := func(node string, nth int) int {
		return a.ref(fmt.Sprintf(`(?s:.*?)"%s"(?:(?s:.*?)\[(\d+)\] .*port\b){%d}`, node, nth+1))
	}
	canvas := a.ref(`.* scrolls.*\n(?:.*\n){0,3}.*"Request"`)
	a.do("drag", args{"role": "draggable", "name": "function", "to": args{"ref": canvas}})
	a.do("drag", args{"ref": port("Request", 0), "to": args{"ref": port("function 1", 0)}})
	a.do("drag", args{"ref": port("function 1", 1), "to": args{"ref": port("Reply", 0)}})
	a.do("click", args{"name": "function 1", "nth": 0, "clicks": 2})
	a.do("fill", args{"ref": a.ref(`textbox "Editor content`), "text": code})
	a.click("button", "Done")
	a.click("link", "Deploy")
	a.await("Successfully deployed")

	type node struct{ Func string }
	judge(t, "the deployed code", []node{{code}}, func() []node {
		return slices.DeleteFunc(decode[[]node](t, n.read(t, "flows.json")), func(other node) bool { return other.Func == "" })
	})
	same(t, "the endpoint's reply", "Hello, Sam", n.api(t, http.MethodGet, "/greet?name=Sam", nil))
}
