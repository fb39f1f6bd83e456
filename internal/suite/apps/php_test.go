//go:build linux

package apps

import (
	"fmt"
	"strings"
	"testing"
)

// A phpServer is a PHP application in the folder "site", with a private MariaDB and its database "shop".
type phpServer struct {
	*server
	socket string
}

func newPHPServer(t *testing.T) phpServer {
	t.Helper()
	setUp(t, "php")
	s := phpServer{server: newServer(t, "/usr/sbin", "PHP_CLI_SERVER_WORKERS=4")}
	s.socket = s.dir + "/db.socket"
	// --user lets root run it; for anyone else it is ignored.
	options := []string{"--no-defaults", "--datadir=" + s.dir + "/db", "--innodb-log-file-size=8M", "--user=" + output(t, s.command("id", "-un"))}
	output(t, s.command("mariadb-install-db", append(options, "--auth-root-authentication-method=normal", "--skip-test-db", "--force")...))
	ready := func() bool { return s.command("mariadb", s.client("SELECT 1")...).Run() == nil }
	s.start(t, ready, "/usr/sbin/mariadbd", append(options, "--skip-networking", "--socket="+s.socket)...)
	output(t, s.command("mariadb", s.client(fmt.Sprintf(
		"CREATE DATABASE shop CHARACTER SET utf8mb4; GRANT ALL ON shop.* TO %s@localhost IDENTIFIED BY '%s'", user, password))...))
	return s
}

func (s phpServer) client(statements string) []string {
	return []string{"--no-defaults", "--socket=" + s.socket, "--user=root", "--default-character-set=utf8mb4", "--raw", "--skip-column-names", "-e", statements}
}

// sql runs statements, and returns their rows as lines, with tabs between the cells.
func (s phpServer) sql(t *testing.T, statements string) string {
	t.Helper()
	return output(t, s.command("mariadb", s.client("USE shop; "+statements)...))
}

// rows returns the cells of a query's result.
func (s phpServer) rows(t *testing.T, query string) (rows [][]string) {
	t.Helper()
	for line := range strings.Lines(s.sql(t, query)) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	return rows
}

// startPHP serves the folder "site".
func (s phpServer) startPHP(t *testing.T) {
	t.Helper()
	s.start(t, s.answers, "php", "-d", "opcache.enable_cli=1", "-d", "session.save_path="+s.dir, "-S", "127.0.0.1:"+s.port, "-t", "site")
}
