package httpapi_test

import (
	"fmt"
	"testing"
)

func TestLocate(t *testing.T) {
	t.Parallel()
	inner := host.Site.CrossSite(host.Site.Page(`<button data-testid=far>Save afar</button>`))
	p := open(t, `<h1>Shop</h1><button>Save</button><button hidden>Save draft</button>
		<label>Email address <input placeholder="you@example.com"></label><span id=l>Post code</span><input aria-labelledby=l>
		<img alt="Red shoe" width=9 height=9><abbr title="Stock unit">SKU</abbr><div><p>Total <b>12</b> kr</p></div>
		<div id=h></div><script>h.attachShadow({mode:"closed"}).innerHTML = "<button data-cy=deep>Save deep</button>"</script>`+frame(inner, ""))
	p.do("find_by_role", `{"role":"button","name":"save"}`).OK(`"Save"`, "Save deep", "Save afar", `"count":4,"visible":3`).Lacks("draft")
	p.do("find_by_role", `{"role":"button","name":"Save","exact":true}`).OK(`"count":1`)
	p.do("locate", `{"name":"draft","hidden":true}`).OK(`"name":"Save draft","hidden":true`)
	p.do("locate", `{"role":"button","since":1,"limit":1}`).OK("Save deep", `"more":1`).Lacks("afar")
	p.do("find_by_text", `{"text":"total 12"}`).OK(`"role":"p","text":"Total 12 kr"`, `"count":1`)
	p.do("find_by_text", `{"text":"total","exact":true}`).OK(`"items":[]`)
	p.do("locate", `{"text":"12","sel":"div"}`).OK(`"role":"div"`, `"count":1`)
	p.do("find_by_label", `{"label":"email"}`).OK(`"role":"textbox"`, `"count":1`)
	p.do("find_by_label", `{"label":"Post code","exact":true}`).OK(`"count":1`)
	p.do("find_by_placeholder", `{"placeholder":"you@"}`).OK("Email address", `"count":1`)
	p.do("find_by_alt", `{"alt":"shoe"}`).OK(`"role":"img"`, `"count":1`)
	p.do("find_by_title", `{"title":"stock"}`).OK("SKU", `"count":1`)
	p.do("find_by_test_id", `{"test_id":"deep"}`).OK("Save deep")
	p.do("find_by_test_id", `{"test_id":"dee"}`).OK(`"count":0`)
	p.do("count", `{"sel":"button"}`).OK(`{"value":4,"visible":3}`)
	p.do("count", `{"sel":"video"}`).OK(`{"value":0,"visible":0}`)
	p.do("count", `{"sel":"[["}`).Is(400, "not a CSS selector")
	p.do("locate", `{}`).Is(400, "nothing to look for")
	p.do("find_by_alt", `{}`).Is(400, "required")

	var found struct{ Items []struct{ Ref int } }
	p.Get("find_by_test_id?test_id=far").Decode(&found)
	p.do("get_text", fmt.Sprintf(`{"selector":"@e%d"}`, found.Items[0].Ref)).OK(`"value":"Save afar"`)
}

func TestGet(t *testing.T) {
	t.Parallel()
	inner := host.Site.CrossSite(host.Site.Page(`<body style="margin:0"><div id=far style="margin-left:5px;width:30px;height:20px"></div>`))
	p := open(t, frame(inner, `style="position:absolute;left:300px;top:200px;border:0"`)+`
		<a id=a href="/x" data-N=1 style="color:rgb(1,2,3);--gap:4px">Some <b>link</b></a><p id=hid hidden>no</p>
		<input id=f value=Oslo><input id=ro readonly><fieldset disabled><input id=off></fieldset>
		<input id=pw type=password value=hunter2><select id=s><option value=no>Norway</select>
		<label id=lab><input type=checkbox checked> On</label><div role=switch aria-checked=false id=sw>Dark</div>`)
	for _, c := range [][3]string{
		{"get_text", `"sel":"#a"`, `"Some link"`},
		{"get_value", `"sel":"#f"`, `"Oslo"`},
		{"get_value", `"sel":"#s"`, `"no"`},
		{"get_value", `"sel":"#pw"`, `"••••"`},
		{"get_text", `"sel":"#pw"`, `"••••"`},
		{"get_attribute", `"sel":"#pw","attribute":"VALUE"`, `"••••"`},
		{"get_attribute", `"sel":"#a","attribute":"data-N"`, `"1"`},
		{"get_attribute", `"sel":"#a","attribute":"rel"`, `null`},
		{"get_box", `"sel":"#far"`, `{"x":305,"y":200,"width":30,"height":20}`},
		{"get_box", `"sel":"#hid"`, `null`},
		{"get_styles", `"sel":"#a","styles":"color"`, `{"color":"rgb(1, 2, 3)"}`},
		{"get", `"what":"styles","sel":"#a","styles":"--gap"`, `{"--gap":"4px"}`},
		{"is_visible", `"sel":"#a"`, `true`},
		{"is_visible", `"sel":"#hid"`, `false`},
		{"is_visible", `"sel":"#absent"`, `false`},
		{"is_visible", `"ref":9999`, `false`},
		{"is_enabled", `"sel":"#f"`, `true`},
		{"is_enabled", `"sel":"#off"`, `false`},
		{"is_checked", `"sel":"#lab"`, `true`},
		{"is_checked", `"sel":"#sw"`, `false`},
		{"is_editable", `"sel":"#f"`, `true`},
		{"is_editable", `"sel":"#ro"`, `false`},
		{"is_editable", `"sel":"#a"`, `false`},
	} {
		p.do(c[0], "{"+c[1]+"}").OK(`"value":` + c[2] + "}").Lacks("hunter2")
	}
	p.do("get_styles", `{"sel":"#a"}`).OK(`"display":"inline"`)
	p.do("get_styles", `{"sel":"#a","styles":"colour"}`).Is(400, "no CSS property")
	p.do("get_value", `{"sel":"#a"}`).Is(422, "no field")
	p.do("is_checked", `{"sel":"#f"}`).Is(422, "no checkbox")
	p.do("is_enabled", `{"sel":"#absent"}`).Is(422, "no_match")
	p.do("is_visible", `{"sel":"input"}`).Is(409, "ambiguous")
	p.do("get_attribute", `{"sel":"#a"}`).Is(400, "attribute")

	p.do("eval", `{"js":"pw.type = 'text'"}`).OK()
	p.do("get_value", `{"sel":"#pw"}`).OK("••••")
	p.do("eval", `{"js":"f.value = 'x'.repeat(20000)"}`).OK()
	p.do("get_value", `{"sel":"#f"}`).OK("more bytes")
	p.do("get_value", `{"sel":"#f","max":0}`).OK().Lacks("more bytes")
}
