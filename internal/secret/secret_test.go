package secret

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"mime/quotedprintable"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// same as what is wanted means that a text stays as it is.
const same = ""

func expect(t *testing.T, mask func(string) string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if want == same {
			want = text
		}
		if got := mask(text); got != want {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	for want, names := range map[bool]string{
		true: `password user[pass] newPassword password_confirmation passwd2 client_secret access_token refreshToken id_token token _token apiKey x-api-key
			csrfmiddlewaretoken __RequestVerificationToken authenticity_token _csrf cardNumber cc-number cvc otp verification_code JSESSIONID SecretAccessKey`,
		false: `nextPageToken page_token continuationToken sync_token cursor id user_id session_id token_type tokens password_changed_at passengers
			compass secretary shipping spin key code country_code number grid_token cardholder`,
	} {
		for name := range strings.FieldsSeq(names) {
			if isSecret(name, "a1b2c3d4e5") != want {
				t.Errorf("%s: want %t", name, want)
			}
		}
	}
}

func TestBody(t *testing.T) {
	const part = "--b\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n%s\r\n"
	expect(t, Body, map[string]string{
		`{"user":"ann","Password" : "a\"b","n":{"pin":1234}}`:                                       `{"user":"ann","Password" : "***","n":{"pin":"***"}}`,
		`{"kind":"password","passengers":2,"token":"ETH"}`:                                          same,
		`{"next":"/a?pwd=1","newPassword":"cut sho`:                                                 `{"next":"/a?pwd=***","newPassword":"***"`,
		`{"number":"4242424242424242","id":4242424242424242,"order":{"number":"4242424242424241"}}`: `{"number":"***","id":4242424242424242,"order":{"number":"4242424242424241"}}`,
		`{"html":"<input name=\"_csrf\" value=\"x\">"}`:                                             `{"html":"<input name=\"_csrf\" value=\"***\">"}`,
		`user%5Bpass%5D=a+b&page_token=7&client_secret=x`:                                           `user%5Bpass%5D=***&page_token=7&client_secret=***`,
		fmt.Sprintf(part+part+"--b--", "user", "ann", "passwd", "x\ny"):                             fmt.Sprintf(part+part+"--b--", "user", "ann", "passwd", "***"),
	})
	expect(t, URL, map[string]string{
		"https://ann:p@ss@shop.test/a@b?q=1&password=x#access_token=y": "https://***@shop.test/a@b?q=1&password=***#access_token=***",
	})
}

func TestTextByName(t *testing.T) {
	expect(t, new(Mask).Text, map[string]string{
		`page "Home" https://a.test/#access_token=t1&state=2`:                                    `page "Home" https://a.test/#access_token=***&state=2`,
		`<a href="/?a=1&amp;api_key=k">`:                                                         `<a href="/?a=1&amp;api_key=***">`,
		`/in?next=%2Fa%3Faccess_token%3Dt1%26b%3D2&c=3`:                                          `/in?next=%2Fa%3Faccess_token%3D***%26b%3D2&c=3`,
		`/back?code=0123456789abcdefgh&state=x`:                                                  `/back?code=***&state=x`,
		`postgres://ann:pw@db/a ssh://git@a.test`:                                                `postgres://***@db/a ssh://git@a.test`,
		`{csrfToken: 'a1b2c3d4e5', "x":"{\"api_key\":\"k1k2k3k4k5\"}"}`:                          `{csrfToken: '***', "x":"{\"api_key\":\"***\"}"}`,
		`<input value="a>b" type=hidden name="_csrf"><meta name='csrf-token' content='c'>`:       `<input value="***" type=hidden name="_csrf"><meta name='csrf-token' content='***'>`,
		`<input type="hidden" name="id" value="77"><input type="submit" name="pin" value="Pin">`: same,
		`/list?pageToken=abcdef123456&code=NO&id=12`:                                             same,
		`{"password": "Password", "api_key": "YOUR_API_KEY"} a=1;password=b.value`:               same,
	})
}

func TestKnownValues(t *testing.T) {
	const hard = `p@ss "wörd"<&>/7`
	var m Mask
	for _, value := range []string{hard, "hunter2", "swordfish", "4000 1234 1234 1234", "481516", "button", "1234", "1", "admin", "plum-7731-kettle", "kettle-and-more"} {
		m.Add(value, "")
	}
	m.Add("grafana", "<title>Grafana</title>")
	m.Add("swordfish", "you typed swordfish")
	encoded, _ := json.Marshal(hard)
	expect(t, m.Text, map[string]string{
		hard: Dots, url.QueryEscape(hard): Dots, url.PathEscape(url.PathEscape(hard)): Dots, html.EscapeString(hard): Dots, string(encoded): `"` + Dots + `"`,
		"hunter2, a%20hunter2, swordfish.":                   "••••, a%20••••, ••••.",
		"4000123412341234 4000-1234-1234-1234 code 481516":   "•••• •••• code ••••",
		"plum-7731-kettle-and-more":                          Dots,
		"cut plum-77…":                                       "cut ••••…",
		"/in?p=admin&q=1234":                                 "/in?p=***&q=***",
		`[1234] button "admin" /grafana/?page=1&n=1&id=1234`: same,
		"ahunter2 swordfishes 94815162 plum-77":              same,
	})
}

func TestWhatPagesSupply(t *testing.T) {
	var m Mask
	m.Add("entered-1", "")
	for i := range 2 * maxSeen {
		m.See(fmt.Sprintf("flood-%d-x", i))
	}
	for _, typed := range []string{"correc", "correct", "correct-horse", "entere"} {
		m.See(typed)
	}
	expect(t, m.Text, map[string]string{"entered-1 correct-horse": "•••• ••••", "correct entere flood-0-x": same})
}

func TestValue(t *testing.T) {
	type file struct {
		Type string
		Data []byte
	}
	type inner struct{ Text *string }
	type result struct {
		inner
		Any   any
		List  []string
		Raw   json.RawMessage
		Files []file
	}
	build := func(secret, token string) *result {
		return &result{
			inner{&secret}, map[string]any{"a": []any{secret, 7}, "access_token": token}, []string{secret},
			json.RawMessage(`{"481516": 481516, "b":"` + secret + `", "token" : "` + token + `"}`),
			[]file{{"text/plain", []byte(secret)}, {"image/png", []byte("481516")}},
		}
	}
	var m Mask
	m.Add("481516", "")
	given := build("481516", "a1b2c3d4")
	if diff := cmp.Diff(build(Dots, Stars), m.Value(given), cmp.AllowUnexported(result{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(build("481516", "a1b2c3d4"), given, cmp.AllowUnexported(result{})); diff != "" {
		t.Errorf("the original changed:\n%s", diff)
	}
	if err, _ := m.Value(fmt.Errorf("481516: %w", io.EOF)).(error); !errors.Is(err, io.EOF) || err.Error() != Dots+": EOF" {
		t.Errorf("the error is %v", err)
	}
}

func TestMHTML(t *testing.T) {
	var m Mask
	m.Add("plum-7731-kettle", "")
	archive := "Subject: =?utf-8?Q?=C3=A9=20plum-77?=\r\n =?utf-8?Q?31-kettle?=\r\nContent-Type: multipart/related; boundary=\"B\"\r\n\r\n" +
		"\r\n--B\r\nContent-Transfer-Encoding: quoted-printable\r\nContent-Location: /?pwd=x\r\n\r\n<p id=3D\"a\">plum-77=\r\n31-kettle</p>" +
		"\r\n--B\r\nContent-Transfer-Encoding: base64\r\n\r\nAAAA\r\n--B--\r\n"
	got := m.view().mhtml(archive)
	plain, _ := io.ReadAll(quotedprintable.NewReader(strings.NewReader(got[max(0, strings.Index(got, "<p")):])))
	if strings.Contains(got, "kettle") || !strings.Contains(got, "pwd=***") || string(plain) != "<p id=\"a\">***</p>\r\n--B\r\nContent-Transfer-Encoding: base64\r\n\r\nAAAA\r\n--B--\r\n" {
		t.Errorf("got %q", got)
	}
}

func TestPDF(t *testing.T) {
	var m Mask
	m.Add("481516", "")
	expect(t, func(pdf string) string { return string(m.view().file("application/pdf", []byte(pdf))) }, map[string]string{
		"/Title (481516) /URI (/?pwd=1) /URI (/a)": "/Title ()       /URI ()        /URI (/a)",
		"/Title <FEFF003400380031003500310036>":    "/Title ()" + strings.Repeat(" ", 28),
	})
}

func FuzzMask(f *testing.F) {
	f.Add("p@ss wörd\xff", `<input name=pwd value="a"> ?pwd=1 %3Fpwd%3D1 pwd:'a1b2c3d4' "\`)
	f.Fuzz(func(t *testing.T, value, text string) {
		var m Mask
		m.Add(value, "")
		m.Text(Body(URL(text)))
		m.view().mhtml(text)
		if masked := m.view().json(text); json.Valid([]byte(text)) && !json.Valid([]byte(masked)) {
			t.Errorf("%q became %q", text, masked)
		}
	})
}
