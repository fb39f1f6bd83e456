package proof_test

import (
	"testing"

	"github.com/espai/espai/browser/proof"
)

func (tab tab) heal(lists string, from int) *proof.Patch {
	tab.t.Helper()
	spec := specAt(tab.t, tab.url, lists)
	before := asJSON(spec)
	options := &proof.HealOptions{Options: proof.Options{Args: args{"x": "Ann"}, Patience: brief, Confirm: true}, From: from}
	patch := must(proof.Heal(tab.t.Context(), tab.Tab, spec, options))(tab.t)
	if asJSON(spec) != before || asJSON(patch.Spec.Assert) != asJSON(spec.Assert) || proof.RiskOf(spec) == proof.High && proof.RiskOf(patch.Spec) != proof.High {
		tab.t.Errorf("the spec, an assertion or the risk has changed: %s", asJSON(patch))
	}
	return patch
}

const saving = `<body onsubmit="event.preventDefault(); out.textContent='Hello '+who.value"><p id=out></p>`

func TestHealMends(t *testing.T) {
	t.Parallel()
	name := step("fill", "textbox", "Name", `"value":"{{x}}"`)
	for title, c := range map[string][3]string{
		"a renamed button": {`<form><input id=who aria-label=Name><button type=button>Clear</button><button>Apply</button></form>`,
			acts(name, step("click", "button", "Save")), `"to":"button \"Apply\""`},
		"a renamed field": {`<form><input aria-label=City><input id=who aria-label="Your name"><button>Save</button></form>`,
			`"observe":[{"kind":"dom","target":{"role":"textbox","name":"Name"}}],` + acts(name, step("click", "button", "Save")), `observe[0].target`},
		"a field known by its markup": {`<form><input id=who name=name aria-label=Customer><button>Save</button></form>`,
			acts(name, step("click", "button", "Save")), "markup"},
		"a field in a section": {`<form><details><summary>More</summary><input id=who aria-label=Name></details><button>Save</button></form>`,
			acts(name, step("click", "button", "Save")), `click on button \"More\"`},
		"a field on the next page": {`<button onclick="two.hidden=false;this.remove()">Next</button><form id=two hidden><input id=who aria-label=Name><button>Save</button></form>`,
			acts(name, step("click", "button", "Next"), step("click", "button", "Save")), `"from":"act[0]","to":"act[1]"`},
		"a name that lost its risk": {`<form><input id=who aria-label=Name><button>Go</button></form>`,
			acts(name, step("click", "button", "Send")), `"from":"click","to":"submit"`},
	} {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			tab := open(t, saving+c[0])
			patch := tab.heal(c[1]+`,"assert":[{"kind":"textPresent","value":"Hello {{x}}"}]`, 0)
			holds(t, asJSON(patch), `"healed":true`, c[2])
			tab.shows("out.textContent", `""`)
			tab.run(patch.Spec, proof.Options{Args: args{"x": "Bo"}, Confirm: true}, proof.Pass)
		})
	}
}

func TestHealTriesASectionOnce(t *testing.T) {
	t.Parallel()
	tab := open(t, `<button aria-expanded=false aria-controls=shut>More</button><p id=shut hidden><input aria-label=Name></p>`)
	holds(t, asJSON(tab.heal(acts(step("fill", "textbox", "Name", `"value":"a"`)), 0)), `"healed":false`, "did not show", `"performed":1`)
}

func TestHealDoesNotGuess(t *testing.T) {
	t.Parallel()
	tab := open(t, `<body onclick="n++" onsubmit="return false"><button>Save draft</button><button>Save copy</button><button>Don't share</button>
		<button>Archive and erase</button><button>Delete account</button><button>Old files</button><button>Twin</button><button>Twin</button>
		<input aria-label="Password hint"><form><input aria-label=Name><button>Buy</button></form><script>n=0</script>`)
	for lists, want := range map[string]string{
		acts(step("click", "button", "Save")):                                                     "look alike",
		acts(step("click", "button", "Share")):                                                    "there is no",
		acts(step("click", "button", "Archive")):                                                  "a harm that the old one did not",
		acts(step("click", "button", "Delete")):                                                   "to the same thing",
		acts(step("click", "button", "Purge old files")):                                          "lower the risk",
		acts(step("click", "button", "Twin")):                                                     "2 matches",
		acts(step("fill", "textbox", "Password", `"value":"{{y}}"`)):                              "there is no",
		acts(`{"op":"click","target":{"role":"button","name":"Old files","nth":1}}`):              "by its position",
		acts(step("fill", "textbox", "Name", `"value":"a"`), step("submit", "button", "Look up")): "a harm",
		`"observe":[{"kind":"dom","target":{"role":"button","name":"Old"}}]`:                      "observe[0]",
		`"assert":[{"kind":"elementExists","target":{"role":"button","name":"Old"}}]`:             "leaves to you",
		acts(step("click", "button", "Buy"), step("click", "button", "Old")):                      "which heal never does",
	} {
		holds(t, asJSON(tab.heal(lists, 0)), `"healed":false`, `"changes":[]`, want)
	}
	holds(t, asJSON(tab.heal(acts(step("click", "button", "Buy"), step("click", "button", "Old")), 1)), `"healed":true`, `"performed":0`)
	tab.shows("n", "0")
}
