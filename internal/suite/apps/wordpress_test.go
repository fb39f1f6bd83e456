//go:build linux

package apps

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/must"
)

func TestWordPress(t *testing.T) {
	w := startWordPress(t)
	w.runJobs(t, job{path: "/wp-login.php", do: w.signIn},
		job{"post", "/wp-admin/post-new.php", w.writePost},
		job{"reorder", "/wp-admin/post.php?post=101&action=edit", w.reorderBlocks},
		job{"quickedit", "/wp-admin/edit.php", w.quickEdit},
	)
}

type wordPress struct{ phpServer }

const wordPressConfig = `<?php
define('DB_NAME', 'shop');
define('DB_USER', '%s');
define('DB_PASSWORD', '%s');
define('DB_HOST', 'localhost:%s');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', '%s');
define('WP_SITEURL', WP_HOME);
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
`

// wordPressSeed installs the site, with the editor's first-run guide dismissed, and adds posts 101 and 102.
const wordPressSeed = `<?php
define('WP_INSTALLING', true);
function wp_new_blog_notification() {}
require 'site/wp-load.php';
require 'site/wp-admin/includes/upgrade.php';
add_filter('pre_http_request', fn() => new WP_Error('offline'));
wp_install('Shop', DB_USER, DB_USER . '@example.com', false, '', DB_PASSWORD);
update_option('show_avatars', 0);
update_user_meta(1, 'wp_persisted_preferences', ['core/edit-post' => ['welcomeGuide' => false], '_modified' => gmdate('c')]);
wp_set_current_user(1);
wp_create_category('News');
$blocks = array_map(fn($text) => "<!-- wp:paragraph -->\n<p>$text</p>\n<!-- /wp:paragraph -->", ['Wash', 'Peel', 'Boil', 'Serve']);
wp_insert_post(['import_id' => 101, 'post_title' => 'Recipe', 'post_status' => 'publish', 'post_content' => implode("\n\n", $blocks)]);
wp_insert_post(['import_id' => 102, 'post_title' => 'Opening hours', 'post_status' => 'publish', 'post_content' => 'Nine to five.']);
`

func startWordPress(t *testing.T) wordPress {
	files := fromDebian(t, "wordpress", "wordpress-theme-twentytwentythree", "libjs-underscore", "php-getid3")
	w := wordPress{newPHPServer(t)}
	output(t, w.command("cp", "-a", files+"/usr/share", "share")) // whole, since the packages link to each other
	must.Do(t, os.Symlink("share/wordpress", w.dir+"/site"))
	w.write(t, "site/wp-config.php", fmt.Sprintf(wordPressConfig, user, password, w.socket, w.url))
	output(t, w.command("php", w.write(t, "seed.php", wordPressSeed)))
	w.startPHP(t)
	return w
}

func (wordPress) signIn(_ *testing.T, a *agent) {
	a.do("fill", args{"fields": []args{{"name": "Username or Email Address", "text": user}, {"name": "Password", "text": password}}})
	a.click("button", "Log In")
	a.await("At a Glance")
}

// blocks returns a post's markup without its block comments, attributes and line breaks.
func (w wordPress) blocks(t *testing.T, title string) string {
	t.Helper()
	content := w.sql(t, "SELECT post_content FROM wp_posts WHERE post_status = 'publish' AND post_title = '"+title+"'")
	return regexp.MustCompile(`<!--.*?-->|\n| [a-z]+="[^"]*"`).ReplaceAllString(content, "")
}

// terms returns a post's categories and tags.
func (w wordPress) terms(t *testing.T, title string) string {
	t.Helper()
	return w.sql(t, `SELECT GROUP_CONCAT(taxonomy, ':', name ORDER BY taxonomy, name) FROM wp_posts JOIN wp_term_relationships ON object_id = ID
		JOIN wp_term_taxonomy USING (term_taxonomy_id) JOIN wp_terms USING (term_id) WHERE post_title = '`+title+"'")
}

func (w wordPress) writePost(t *testing.T, a *agent) {
	var picture strings.Builder
	must.Do(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 80, 60))))
	insert := func(block string) {
		a.click("button", "Toggle block inserter")
		a.click("option", block)
	}

	a.do("fill", args{"ref": a.ref(`textbox "Add title"`), "text": "Spring sale"})
	a.click("button", "Tags")
	a.do("type", args{"name": "Add New Tag", "text": "offers", "submit": true})
	insert("Heading")
	a.do("fill", args{"name": "Block: Heading", "text": "What is new"})
	a.do("key", args{"key": "Enter"})
	a.do("fill", args{"ref": a.ref(`\w+ "Empty block`), "text": "Everything is half price today."})
	a.do("select_text", args{"name": "Paragraph block", "text": "half price"})
	a.click("button", "Bold")
	insert("Image")
	a.do("upload", args{"role": "button", "name": "Upload", "files": []string{writeFile(t, "window.png", picture.String())}})
	a.ref(`img ".*window\.png`)
	insert("List")
	a.do("type", args{"name": "List text", "text": "Paper\nInk"})
	a.click("button", "Publish")
	a.do("click", args{"role": "button", "name": "Publish", "near": "Cancel"})

	judge(t, "the post", "<h2>What is new</h2><p>Everything is <strong>half price</strong> today.</p><figure><img/></figure><ul><li>Paper</li><li>Ink</li></ul>", func() string {
		// A line break may start an item, as Enter does, or stay inside one.
		return strings.ReplaceAll(w.blocks(t, "Spring sale"), "<br>", "</li><li>")
	})
	same(t, "its terms", "category:Uncategorized,post_tag:offers", w.terms(t, "Spring sale"))
	same(t, "its image", "window", w.sql(t, `SELECT image.post_title FROM wp_posts image JOIN wp_posts post ON INSTR(post.post_content, image.guid)
		WHERE image.post_type = 'attachment' AND post.post_status = 'publish'`))
}

func (w wordPress) reorderBlocks(t *testing.T, a *agent) {
	move := func(block, place, goal string) {
		a.do("click", args{"name": block})
		a.do("drag", args{"role": "button", "name": "Drag", "to": args{"name": goal}, "place": place})
	}
	a.await("Serve")
	// In this order, no block's toolbar covers the next one to be clicked.
	move("Wash", "after", "Boil")
	move("Serve", "before", "Peel")
	a.click("button", "Update")

	judge(t, "the post", "<p>Serve</p><p>Peel</p><p>Boil</p><p>Wash</p>", func() string { return w.blocks(t, "Recipe") })
}

func (w wordPress) quickEdit(t *testing.T, a *agent) {
	a.click("button", "Quick edit “Opening hours” inline")
	a.do("fill", args{"role": "textbox", "name": "Title", "text": "Summer hours"})
	a.do("check", args{"role": "checkbox", "name": "News"})
	a.do("select", args{"role": "combobox", "name": "Status", "value": "Draft"})
	a.click("button", "Update")

	judge(t, "the post", "Summer hours\tdraft", func() string { return w.sql(t, "SELECT post_title, post_status FROM wp_posts WHERE ID = 102") })
	judge(t, "its terms", "category:News,category:Uncategorized", func() string { return w.terms(t, "Summer hours") })
}
