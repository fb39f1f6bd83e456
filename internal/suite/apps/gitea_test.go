//go:build linux

package apps

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

func TestGitea(t *testing.T) {
	g := startGitea(t)
	g.seed(t)
	g.runJobs(t, job{path: "/user/login", do: g.signIn},
		job{"issue", "/" + user + "/shop/issues/new", g.fileIssue},
		job{"list", "/" + user + "/backlog/issues", g.listIssues},
		job{"edit", "/" + user + "/shop/_edit/main/prices.py", g.editFile},
		job{"board", "/" + user + "/shop/projects/1", g.moveCards},
	)
}

type gitea struct {
	*server
	sqlite string
}

const giteaConfig = `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %s
ROOT_URL = %s/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = %s/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[service]
DISABLE_REGISTRATION = true
[picture]
DISABLE_GRAVATAR = true
[log]
LEVEL = Error
[cron.update_checker]
ENABLED = false
`

func startGitea(t *testing.T) gitea {
	bin := fromConda(t, "gitea=1.25")
	g := gitea{newServer(t, bin), fromConda(t, "sqlite=3") + "/sqlite3"}
	g.env = append(g.env, "GITEA_WORK_DIR="+g.dir)
	g.write(t, "custom/conf/app.ini", fmt.Sprintf(giteaConfig, g.port, g.url, g.dir))
	output(t, g.command(bin+"/gitea", "migrate"))
	for _, name := range []string{user, "sam"} {
		output(t, g.command(bin+"/gitea", "admin", "user", "create", "--username", name, "--password", password,
			"--email", name+"@example.com", "--must-change-password=false"))
	}
	printed := output(t, g.command(bin+"/gitea", "admin", "user", "generate-access-token", "--username", user, "--scopes", "all", "--raw"))
	g.authorization = "token " + printed[strings.LastIndex(printed, "\n")+1:] // after any warnings
	g.start(t, g.answers, bin+"/gitea", "web")
	return g
}

const (
	giteaShop    = "/api/v1/repos/" + user + "/shop"
	giteaBacklog = "/api/v1/repos/" + user + "/backlog"
)

func (g gitea) seed(t *testing.T) {
	post := func(path string, body args) { g.api(t, http.MethodPost, path, body) }
	post("/api/v1/user/repos", args{"name": "shop", "auto_init": true})
	post("/api/v1/user/repos", args{"name": "backlog"})
	for _, repo := range []string{giteaBacklog, giteaShop} {
		for _, label := range []string{"bug", "docs", "urgent"} {
			post(repo+"/labels", args{"name": label, "color": "#336699"})
		}
	}
	for i := range 110 {
		post(giteaBacklog+"/issues", args{"title": fmt.Sprintf("Task %03d", i+1), "labels": [][]int{{}, {1}, {2}, {1, 3}}[i%4]})
	}
	g.api(t, http.MethodPut, giteaShop+"/collaborators/sam", args{"permission": "write"})
	post(giteaShop+"/milestones", args{"title": "Spring"})
	post(giteaShop+"/milestones", args{"title": "Autumn"})
	post(giteaShop+"/contents/prices.py", args{"content": base64.StdEncoding.EncodeToString([]byte(longSource()))})
	for _, card := range []string{"Order paper", "Paint the door", "Call the bank", "Fix the till"} {
		post(giteaShop+"/issues", args{"title": card})
	}
	// Boards have no API.
	g.sql(t, `INSERT INTO project (id, title, owner_id, repo_id, creator_id, is_closed, board_type, card_type, type) VALUES (1, 'Week', 0, 1, 1, 0, 0, 0, 2);
		INSERT INTO project_board (id, title, "default", sorting, project_id, creator_id) VALUES (1, 'To do', 1, 0, 1, 1), (2, 'Doing', 0, 1, 1, 1), (3, 'Done', 0, 2, 1, 1);
		INSERT INTO project_issue (issue_id, project_id, project_board_id, sorting) SELECT id, 1, iif("index" = 4, 2, 1), "index" FROM issue WHERE repo_id = 1`)
}

func (g gitea) sql(t *testing.T, statements string) string {
	t.Helper()
	return output(t, g.command(g.sqlite, "-cmd", ".timeout 20000", "gitea.db", statements))
}

// longSource returns indented code that is far taller than an editor's window.
func longSource() string {
	var source strings.Builder
	for i := range 60 {
		fmt.Fprintf(&source, "def price_%d(count):\n    if count > 10:\n        return count * %d\n    return count\n\n", i, 100+i)
	}
	return source.String()
}

func (gitea) signIn(_ *testing.T, a *agent) {
	a.do("fill", args{"fields": []args{{"name": "Username or Email Address", "text": user}, {"name": "Password", "text": password}}})
	a.click("button", "Sign In")
	a.await("Repositories")
}

type giteaIssue struct {
	Title, Body string
	Labels      []struct{ Name string }
	Milestone   struct{ Title string }
	Assignees   []struct{ Login string }
	Assets      []struct {
		Name string
		Size int
	}
}

func (g gitea) fileIssue(t *testing.T, a *agent) {
	a.do("fill", args{"fields": []args{{"name": "Title", "text": "The till is slow"}, {"name": "Leave a comment", "text": "Since Monday."}}})
	a.do("select", args{"name": "Labels", "value": []string{"bug", "urgent"}})
	a.do("select", args{"name": "Milestone", "value": "Spring"})
	a.do("select", args{"name": "Assignees", "value": "sam"})
	a.do("upload", args{"name": "Drop files or click here to upload.", "files": []string{writeFile(t, "till.txt", "12 seconds")}})
	a.await("Copy link") // shown once the file is stored
	a.click("button", "Create Issue")

	want := decode[[]giteaIssue](t, `[{"title": "The till is slow", "body": "Since Monday.", "labels": [{"name": "bug"}, {"name": "urgent"}],
		"milestone": {"title": "Spring"}, "assignees": [{"login": "sam"}], "assets": [{"name": "till.txt", "size": 10}]}]`)
	judge(t, "the new issues", want, func() []giteaIssue {
		issues := decode[[]giteaIssue](t, g.api(t, http.MethodGet, giteaShop+"/issues", nil))
		return issues[:len(issues)-4] // newest first, without the board's cards
	})
}

func (g gitea) listIssues(t *testing.T, a *agent) {
	var got []string
	for _, row := range a.collect(args{"ref": a.ref(`main `), "next": args{"name": "Next"}}) {
		// A row says its title, its labels and its number, and then when it was opened.
		issue, _, _ := strings.Cut(strings.Join(strings.Fields(fmt.Sprint(row["text"])), " "), " opened ")
		got = append(got, issue)
	}

	want := g.sql(t, `SELECT concat_ws(' ', name,
		(SELECT group_concat(label.name, ' ' ORDER BY label.name) FROM issue_label JOIN label ON label.id = label_id WHERE issue_id = issue.id),
		'#' || "index") FROM issue WHERE repo_id = 2 ORDER BY "index"`)
	slices.Sort(got) // the page leaves open the order of issues that were filed in the same second
	same(t, "the issues", strings.Split(want, "\n"), got)
}

func (g gitea) editFile(t *testing.T, a *agent) {
	editor := a.ref(`textbox "Editor content`)
	same(t, "the editor's value", longSource(), a.value(editor))
	const old, changed = "        return count * 150\n", "        discount = 5\n        return count * 150 - discount\n"
	a.do("fill", args{"ref": editor, "replace": old, "text": changed})
	a.do("fill", args{"name": "Update prices.py", "text": "Give a discount"})
	a.click("button", "Commit Changes")

	judge(t, "the file", strings.Replace(longSource(), old, changed, 1), func() string {
		return g.api(t, http.MethodGet, giteaShop+"/raw/prices.py", nil)
	})
	head := decode[struct{ Commit struct{ Message string } }](t, g.api(t, http.MethodGet, giteaShop+"/branches/main", nil))
	same(t, "the commit's message", "Give a discount\n", head.Commit.Message)
}

func (g gitea) moveCards(t *testing.T, a *agent) {
	a.do("drag", args{"name": "Paint the door", "to": args{"name": "Fix the till"}, "place": "before"})
	a.do("drag", args{"name": "Order paper", "to": args{"name": "Done"}, "place": "into"})
	a.do("drag", args{"name": "Call the bank", "to": args{"name": "Fix the till"}, "place": "after"})

	judge(t, "the board", "Doing|Paint the door\nDoing|Fix the till\nDoing|Call the bank\nDone|Order paper", func() string {
		return g.sql(t, `SELECT b.title, issue.name FROM project_issue p JOIN project_board b ON b.id = project_board_id
			JOIN issue ON issue.id = issue_id ORDER BY b.sorting, p.sorting`)
	})
}
