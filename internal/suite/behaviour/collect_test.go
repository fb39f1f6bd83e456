package behaviour

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

func TestCollectATableByItsRef(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>.tag{padding:2px 6px}</style><table><thead><tr><th rowspan=2>Plant ▲<th colspan=2>Stock<th rowspan=2>Tags
<tr><th>2031<th>2030</thead><tr><td rowspan=2><a href=/leek>Leek</a><td>4<td><td><span class=tag>hardy</span><span class=tag>tall</span>
<tr><td colspan=2><span>$</span><span>5</span><td><input type=checkbox checked></table>
<div aria-label=Notes role=group><h3>Notes</h3><div><div class=note><a href=/n>Dig</a> now</div><div class=note>Water it</div></div></div>`)
		tab.Post("collect", on(t, tab, "] table")).OK(`"items":[{"Plant":"Leek","Plant link":"`+h.Site.URL("/leek")+
			`","Stock 2031":"4","Stock 2030":"","Tags":["hardy","tall"]},{"Plant":"Leek",`, `"Stock 2031":"$5","Stock 2030":"","Tags":"true"}]`)
		tab.Post("collect", on(t, tab, "] group")).OK(`[{"text":"Dig now","link":"` + h.Site.URL("/n") + `"},{"text":"Water it"}]`)
		tab.Post("collect", `{"sel":"tbody tr","fields":{"all":".tag[]","who":"a"},"max":1}`).OK(`{"who":"Leek","all":["hardy","tall"]}`)
	})
}

func TestCollectPagesToAFile(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		pages := handle(h, func(w http.ResponseWriter, r *http.Request) {
			n, _ := strconv.Atoi(r.URL.Query().Get("page"))
			if n == 9 {
				http.Error(w, "down", http.StatusBadGateway)
				return
			}
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprintf(w, `<table><tr><th>Page<th>Sum<tr><td>same<td>-1<tr><td>%d<td>=A1</table><a href="?page=%d" aria-disabled=%t>Next</a>`, n, n+1, n == 3)
		})
		tab := page(t, h, "")
		file := filepath.Join(t.TempDir(), "rows.csv")
		collect := func(first string, more ...string) testhost.Reply {
			tab.Post("navigate", map[string]string{"url": pages + "?page=" + first}).OK()
			return tab.Post("collect", on(t, tab, "] table", append(more, `"next":{"name":"Next"},"save":`+strconv.Quote(file))...))
		}
		holds := func(want string) {
			t.Helper()
			if got, err := os.ReadFile(file); err != nil || string(got) != want {
				t.Errorf("the file holds %q, %v; want %q", got, err, want)
			}
		}
		collect("1").OK(`"columns":["Page","Sum"],"count":6,"pages":3,"stopped":"end"`, "is disabled").Lacks("items")
		collect("8").Is(422, "overwrite")
		holds("Page,Sum\nsame,-1\n1,'=A1\nsame,-1\n2,'=A1\nsame,-1\n3,'=A1\n")
		collect("8", `"overwrite":true`).OK(`"stopped":"error"`, "status 502")
		holds("Page,Sum\nsame,-1\n8,'=A1\n")
	})
}

func TestANextThatCannotBePressedYetIsNotTheEnd(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<ul id=rows><li>oats</ul><button id=next style="position:relative"
onclick="rows.innerHTML='<li>rye'; this.disabled=true">Next</button>`)
		run(tab, `void next.animate({left: ["0", "9px"]}, 1400)`)
		tab.Post("collect", `{"role":"listitem","next":{"name":"Next"}}`).OK(`"pages":2,"stopped":"end"`, "rye", "is disabled")
	})
}

func TestCollectALongListThatLoadsMore(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<ul id=list></ul><button id=more>Load more</button><script>let n = 0;
(more.onclick = () => { for (let i = 0; i < 700; i++) list.insertAdjacentHTML("beforeend", "<li>n" + n++); more.hidden = n > 2000 })()</script>`)
		var got collection
		tab.Post("collect", `{"role":"listitem","next":{"name":"Load more"},"max":9000}`).Decode(&got)
		wantRows(t, got, "text", "n%d", 0, 2100, "end")
	})
}

func TestAListThatMovesOnlyForTheWheel(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div role=list aria-label=Log id=pane style="height:150px;overflow:hidden"><div id=rows style="height:1200px"></div></div><script>
var y = 0; const draw = () => { rows.style.translate = "0 " + -y + "px"; rows.innerHTML = [0, 1, 2, 3, 4, 5].map((i) => i + (y / 30 | 0)).filter((n) => n < 40)
  .map((n) => '<div role=listitem style="position:absolute;top:' + n * 30 + 'px">n' + n + "</div>").join("") };
pane.onwheel = (e) => { y = Math.max(0, Math.min(1050, y + e.deltaY / 2)); draw(); return false }; draw()</script>`)
		tab.Post("scroll", `{"name":"Log","by":[0,400]}`).OK(`"position":[0,400]`, `"max":[0,1050]`)
		tab.Post("scroll", `{"name":"Log","until":"n33"}`).OK("n33")
		var got collection
		tab.Post("collect", on(t, tab, `list "Log"`)).Decode(&got)
		wantRows(t, got, "text", "n%d", 0, 40, "end")
		tab.Post("scroll", `{"name":"Log","by":[0,50]}`).OK(`"moved":false`)
		tab.Post("scroll", `{"name":"Log","to":[0,0]}`).OK(`"moved":true`)
		tab.Shows("y", `0`)
	})
}

func TestUploadOfAFolderAndToAPicker(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		dir := filepath.Join(t.TempDir(), "beds")
		file := filepath.Join(dir, "north", "plan.txt")
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte("leeks"), 0o600); err != nil {
			t.Fatal(err)
		}
		tab := page(t, h, `<input type=file aria-label=Folder webkitdirectory onchange="say(files[0].webkitRelativePath)">
<button onclick="showOpenFilePicker().then(([h]) => h.getFile()).then((f) => f.text()).then(say)">Open</button>
<button onclick="showDirectoryPicker().then(async (d) => say(d.name + (await Array.fromAsync(d.keys()))))">Project</button>`)
		upload := func(name, path string) testhost.Reply {
			return tab.Post("upload", map[string]any{"name": name, "files": path})
		}
		upload("Folder", file).Is(422, "takes one folder")
		for i, step := range [][3]string{{"Folder", dir, "beds/north/plan.txt"}, {"Open", file, "leeks"}, {"Project", dir, "bedsnorth"}} {
			upload(step[0], step[1]).OK()
			tab.Shows(fmt.Sprintf("(await logged(%d)).at(-1)", i+1), strconv.Quote(step[2]))
		}
		tab.Shows(`String(showOpenFilePicker).includes("native code")`, `true`)
	})
}

func TestADownloadThatANewTabBeginsLater(t *testing.T) {
	everyWay(t, func(t *testing.T, h *testhost.Host) {
		report := handle(h, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", "attachment; filename=late.csv")
			fmt.Fprint(w, strings.Repeat("a,", 9))
		})
		tab := page(t, h, `<button onclick="window.other = window.open('')">Report</button>`)
		tab.Post("click", `{"name":"Report"}`).OK("new_tab")
		run(tab, `other.location = "`+report+`"`)
		tab.Post("wait", `{"for":"download"}`).OK("late")
	})
}
