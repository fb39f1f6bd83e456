//go:build linux

package apps

import (
	"fmt"
	"strings"
	"testing"
)

func TestPHPMyAdmin(t *testing.T) {
	p := startPHPMyAdmin(t)
	p.runJobs(t, job{path: "/", do: p.signIn},
		job{"rows", "/index.php?route=/sql&db=shop&table=orders", p.readRows},
		job{"query", "/index.php?route=/database/sql&db=shop", p.runQuery},
	)
}

type phpMyAdmin struct{ phpServer }

const phpMyAdminConfig = `<?php
$cfg['blowfish_secret'] = '%.32s';
$cfg['Servers'][1] = ['auth_type' => 'cookie', 'host' => 'localhost', 'socket' => '%s'];
$cfg['VersionCheck'] = false;
$cfg['SendErrorReports'] = 'never';
`

func startPHPMyAdmin(t *testing.T) phpMyAdmin {
	setUp(t, "phpmyadmin")
	p := phpMyAdmin{newPHPServer(t)}
	output(t, p.command("cp", "-rL", "/usr/share/phpmyadmin", "site"))
	// Debian's copy keeps its settings and its cache in the system's folders.
	const paths = "site/libraries/vendor_config.php"
	p.write(t, paths, strings.NewReplacer("/etc/phpmyadmin", p.dir, "/var/lib/phpmyadmin", p.dir).Replace(p.read(t, paths)))
	p.write(t, "config.inc.php", fmt.Sprintf(phpMyAdminConfig, password+password, p.socket))
	p.sql(t, `CREATE TABLE orders (id INT PRIMARY KEY, customer VARCHAR(40), note VARCHAR(40), city VARCHAR(40), total DECIMAL(8,2));
		INSERT INTO orders SELECT seq, CONCAT('Customer ', seq), IF(seq % 3, '', 'gift wrap'), ELT(seq % 4 + 1, 'Oslo', 'Tromsø', '', 'Bergen'), seq * 7.25 FROM seq_1_to_250;
		CREATE TABLE stock (item VARCHAR(40) PRIMARY KEY, amount INT);
		INSERT INTO stock VALUES ('ink', 3), ('paper', 40), ('pens', 7)`)
	p.startPHP(t)
	return p
}

func (phpMyAdmin) signIn(_ *testing.T, a *agent) {
	a.do("fill", args{"fields": []args{{"name": "Username", "text": user}, {"name": "Password", "text": password}}})
	a.click("button", "Log in")
	a.await("Database server")
}

func (p phpMyAdmin) readRows(t *testing.T, a *agent) {
	table := a.ref(`table.*\n(?:.*\n){0,4}.*Full texts`) // a control in its header; the pagers are tables too
	var got [][]string
	for _, row := range a.collect(args{"ref": table, "next": args{"role": "button", "name": ">", "nth": 0}, "max": 1000}) {
		var cells []string
		for _, column := range []string{"id", "customer", "note", "city", "total"} {
			cells = append(cells, fmt.Sprint(row[column]))
		}
		got = append(got, cells)
	}
	same(t, "the rows", p.rows(t, "SELECT * FROM orders ORDER BY id"), got)
}

func (p phpMyAdmin) runQuery(t *testing.T, a *agent) {
	const aboveClear = `.*\n(?:.*\n){0,6}.*button "Clear"` // the editor has no name
	editor := a.ref(`textbox`+aboveClear, `dropzone`+aboveClear)
	a.do("fill", args{"ref": editor, "text": "UPDATE stock\n  SET amount = amount + 20\n  WHERE amount < 10;"})
	a.click("button", "Go")
	a.await("2 rows affected")

	same(t, "the stock", "ink\t23\npaper\t40\npens\t27", p.sql(t, "SELECT * FROM stock ORDER BY item"))
}
