//go:build linux

package apps

import (
	"net/http"
	"strings"
	"testing"
)

func TestJupyterLab(t *testing.T) {
	j := startJupyterLab(t)
	j.runJobs(t, job{path: "/login", do: j.signIn},
		job{"notebook", "/lab?reset", j.runCell},
		job{"terminal", "/lab?reset", j.runCommand},
	)
}

type jupyterLab struct{ *server }

const emptyNotebook = `{"nbformat": 4, "nbformat_minor": 5,
  "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}},
  "cells": [{"id": "first", "cell_type": "code", "source": "", "metadata": {}, "outputs": [], "execution_count": null}]}`

func startJupyterLab(t *testing.T) jupyterLab {
	bin := fromConda(t, "jupyterlab=4.6")
	j := jupyterLab{newServer(t, bin, "JUPYTER_TOKEN="+password)}
	j.authorization = "token " + password
	for _, name := range []string{".bash_profile", ".bashrc"} {
		j.write(t, name, "PROMPT_COMMAND='history -a'\n") // so that the history shows each line as soon as it has run
	}
	j.write(t, "work/report.ipynb", emptyNotebook)
	j.write(t, ".jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings", `{"fetchNews": "false"}`)
	j.start(t, j.answers, bin+"/jupyter-lab", "--allow-root", "--no-browser", "--ip=127.0.0.1", "--port="+j.port, "--ServerApp.root_dir=work",
		"--LabApp.news_url=", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.extension_manager=readonly")
	return j
}

func (jupyterLab) signIn(_ *testing.T, a *agent) {
	a.do("fill", args{"name": "Password or token", "text": password})
	a.click("button", "Log in")
	a.await("report.ipynb")
}

func (j jupyterLab) runCell(t *testing.T, a *agent) {
	const (
		sales = "12\n30\n"
		code  = "total = 0\nfor line in open(\"amounts.csv\"):\n    total += int(line)\nprint(\"total\", total)"
	)
	a.await("report.ipynb")
	a.do("upload", args{"name": "Upload Files", "files": []string{writeFile(t, "amounts.csv", sales)}})
	a.await("amounts.csv")
	a.do("click", args{"name": "report.ipynb", "clicks": 2})
	a.await("| Idle")
	a.do("fill", args{"ref": a.ref(`feed "Cells"(?s:.*?)\[(\d+)\] textbox`), "text": code})
	a.do("key", args{"key": "Shift+Enter"})
	a.await("total 42")
	a.do("key", args{"key": "Control+s"})

	same(t, "the upload", sales, j.read(t, "work/amounts.csv"))
	type cell struct {
		Source  string
		Outputs []struct{ Text string }
	}
	judge(t, "the saved cell", cell{code, []struct{ Text string }{{"total 42\n"}}}, func() cell {
		return decode[struct{ Content struct{ Cells []cell } }](t, j.api(t, http.MethodGet, "/api/contents/report.ipynb", nil)).Content.Cells[0]
	})
}

func (j jupyterLab) runCommand(t *testing.T, a *agent) {
	const command = `echo "answer-$((6 * 7))" | tee -a ~/answer.txt`
	a.await("Show Contextual Help") // the launcher
	a.click("button", "Terminal")
	a.do("type", args{"ref": a.ref(`\w+ "Terminal input"`), "text": command, "submit": true})

	judge(t, "what the shell got", command+"\n", func() string { return j.read(t, ".bash_history") })
	same(t, "what the command wrote", "answer-42\n", j.read(t, "answer.txt"))
	judge(t, "how often the page's text has the output", 1, func() int { return strings.Count(a.get("text"), "answer-42") })
}
