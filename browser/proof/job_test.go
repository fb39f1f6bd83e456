package proof_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/snapshot"
)

const desk = `<form id=gate onsubmit="event.preventDefault(); sessionStorage.who=who.value; show()"><input id=who aria-label=User>
	<input type=password aria-label=Password><button>Sign in</button></form>
	<main id=work hidden><button onclick="colors.hidden=false">Color</button>
	<ul id=colors hidden role=listbox onclick="job.color=event.target.textContent; hidden=true"><li role=option>Red<li role=option>Blue</ul>
	<input type=file aria-label=Scan onchange="job.file=files[0].name">
	<button draggable=true>Card</button><button ondragover="event.preventDefault()" ondrop="job.dropped=true; textContent='Full tray'">Tray</button>
	<button onclick="job.title=prompt('Title?')">Name it</button><a href="%s" target=_blank rel=opener>Approval</a><p id=said role=status></p></main>
	<script>job={}; show=()=>{gate.hidden=!!sessionStorage.who; work.hidden=!gate.hidden}; show();
	onkeydown=e=>{if(e.ctrlKey&&e.key=='j'){e.preventDefault(); said.textContent='Filed '+job.title}}</script>`

func TestARecordingHoldsAWholeJob(t *testing.T) {
	t.Parallel()
	tab, ctx := open(t, fmt.Sprintf(desk, site.Page(`<button onclick="opener.job.approved=true; textContent='Approved'">Approve</button>`))), t.Context()
	file := func(name string) string {
		path := filepath.Join(t.TempDir(), name)
		must(0, os.WriteFile(path, []byte("x"), 0o600))(t)
		return path
	}
	named := func(name string) snapshot.Target { return snapshot.Named("", name) }
	recorder := proof.Record(tab.Tab)
	must(tab.FillForm(ctx, []browser.FormField{{Target: named("User"), Text: "ann"}, {Target: named("Password"), Text: "kestrel"}}, nil))(t)
	must(tab.Click(ctx, named("Sign in"), nil))(t)
	must(tab.Click(ctx, named("Color"), nil))(t)
	must(tab.Click(ctx, named("Red"), nil))(t)
	must(tab.Upload(ctx, named("Scan"), []string{file("first.txt")}, nil))(t)
	must(tab.Drag(ctx, named("Card"), named("Tray"), nil))(t)
	must(tab.Click(ctx, named("Name it"), nil))(t)
	must(tab.AnswerDialog(ctx, true, new("Lease"), nil))(t)
	popup := must(tab.Browser().Tab(ctx, must(tab.Click(ctx, named("Approval"), nil))(t).NewTab))(t)
	must(popup.Click(ctx, named("Approve"), nil))(t)
	must(tab.Key(ctx, "Control+j", nil))(t)
	must(tab.Wait(ctx, browser.Condition{Text: "Filed Lease"}))(t)
	recording := must(recorder.Stop(ctx, "file_it", ""))(t)
	holds(t, asJSON(recording), `"version":"v0+espai"`, `"x-skipIfDone":[{"from":0,"to":2}]`, `"until":"text"`, `"value":"Filed {{answer}}"`)
	lacks(t, asJSON(recording), "kestrel", "first.txt", "Lease", "notes")

	must(tab.Reload(ctx))(t)
	given := args{"user": "ann", "password": "kestrel", "color": "Blue", "file": file("second.txt"), "answer": "Deed"}
	holds(t, tab.run(recording.Spec, proof.Options{Args: given, Confirm: true}, proof.Pass), `"skipped":true`)
	tab.shows("job", `{"color":"Blue","file":"second.txt","dropped":true,"title":"Deed","approved":true}`)

	// A sign-in that was done already passes, but only for the user whom the page names.
	recording.Spec.Act = append(recording.Spec.Act[:3], proof.Action{Op: "wait", Until: "text", Value: "Filed"})
	given["user"] = "Deed"
	tab.run(recording.Spec, proof.Options{Args: given, Patience: brief}, proof.Pass)
	given["user"] = "bob"
	holds(t, tab.run(recording.Spec, proof.Options{Args: given, Patience: brief}, proof.Inconclusive), "done already")
}

func TestExtendedStepsAreChecked(t *testing.T) {
	for version, cases := range map[string]map[string]string{
		proof.Version: {`{"op":"key","value":"Tab"}`: `"version" must be`},
		proof.ExtendedVersion: {
			step("upload", "button", "Scan", `"value":"/etc/hostname"`): "the caller chooses the files",
			`{"op":"key","value":"Control+Enter"}`:                      "high risk",
			`{"op":"dialog","as":"confirm","accept":true}`:              "high risk",
			`{"op":"navigate","url":"/notes/1/delete"}`:                 "high risk",
			`{"op":"navigate","url":"https://b.example/"}`:              "not the spec's site",
		},
	} {
		for action, want := range cases {
			spec, err := proof.Parse(fmt.Appendf(nil, `{"version":%q,"name":"a","target":{"url":"https://a.example/"},"act":[%s]}`, version, action))
			if err == nil {
				err = proof.Check(spec, nil)
			}
			holds(t, fmt.Sprint(err), want)
		}
	}
}

func TestOtherRunnersSpecsMatchLoosely(t *testing.T) {
	t.Parallel()
	tab := open(t, `<h2>Plans for teams</h2><h2>Plans for you</h2><input id=mail aria-label="Your email address">
		<button onclick="said.textContent='Joined'">Join the list</button><button onclick="said.textContent='Lost'">Clear all</button><p id=said></p>`)
	spec := specAt(t, tab.url, acts(step("fill", "textbox", "Email", `"value":"a"`), step("click", "button", "Join"), step("read", "heading", "Plans")))
	spec.Target.Fingerprint = "hand-written"
	holds(t, tab.run(spec, proof.Options{Patience: brief}, proof.Pass), `"readValue":"Plans for teams"`)
	tab.runs(acts(step("click", "button", "Clear")), proof.Options{}, proof.Fail)
	tab.shows("[mail.value, said.textContent]", `["a","Joined"]`)
}

func TestAReadWaitsForItsAnswer(t *testing.T) {
	t.Parallel()
	tab, release := open(t, `<button onclick="fetch('/slow-price').then(r=>r.text()).then(t=>out.textContent=t)">Price</button><p id=out role=status>…</p>`), make(chan struct{})
	site.HandleFunc("/slow-price", func(w http.ResponseWriter, _ *http.Request) {
		<-release
		fmt.Fprint(w, "12 euros")
	})
	defer browser.Observe(tab.Tab, func(browser.Action) { close(release) })() // the click has given up waiting
	holds(t, tab.runs(acts(step("click", "button", "Price"), step("read", "status", "")), proof.Options{}, proof.Pass), "12 euros")
}

func TestAnEditorWithNoNameIsFoundAgain(t *testing.T) {
	t.Parallel()
	tab, ctx := open(t, `<div><b id=count>Run 1</b><div id=cell role=textbox contenteditable>x</div></div>`), t.Context()
	recorder := proof.Record(tab.Tab)
	must(tab.Fill(ctx, snapshot.Named("textbox", ""), "a", nil))(t)
	recording := must(recorder.Stop(ctx, "edit", ""))(t)
	tab.shows(`count.textContent = "Done"`, `"Done"`)
	tab.run(recording.Spec, proof.Options{Here: true, Args: args{"run_1": "b"}, Patience: brief}, proof.Pass)
	tab.shows("cell.innerText", `"b"`)
}
