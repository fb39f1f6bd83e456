package sitelist

import (
	"fmt"
	"strings"
	"testing"
)

func Example() {
	list, _ := New([]string{"example.com"}, []string{"pay.example.com"})
	fmt.Println(list.Allows("https://www.example.com/"), list.Allows("https://pay.example.com/"))
	// Output: true false
}

func TestWhatAPatternCovers(t *testing.T) {
	for pattern, c := range map[string]struct{ covered, others string }{
		"Bank.Example.": {
			`https://bank.example HTTP://BANK.EXAMPLE.:8/x wss://a.b.bank.example https://ok.test@bank.example https:\\bank.example\@ok.test
			https:bank.example https://b%61nk.example https://ｂank。example blob:https://bank.example/1 view-source:https://bank.example:`,
			`https://notbank.example https://bank.example.org https://bank.example@ok.test https://ok.test/bank.example
			https://ok.test?@bank.example https://ok.test\@bank.example file:///bank.example`,
		},
		"bücher.example":        {"https://xn--bcher-kva.example https://BÜCHER.example", "https://bucher.example"},
		"xn--bcher-kva.example": {"https://bücher.example", "https://example"},
		"a.test:443":            {"https://a.test http://b.a.test:0443", "http://a.test https://a.test:444"},
		"127.0.0.1": {
			"http://127.1 http://2130706433:9 http://0x7f.0.0.01 http://0177.0.1 http://127.0.0.1. http://[::ffff:7f00:1]",
			"http://localhost http://127.0.0.2 http://[::1]",
		},
		"[::1]:80": {"http://[0:0::0001]/", "https://[::1]/"},
		"file:":    {"file:///etc/hosts FILE://server/x blob:file:///1", "https://file"},
	} {
		denying, err := New(nil, []string{pattern})
		allowing, _ := New([]string{pattern}, nil)
		if err != nil {
			t.Fatal(err)
		}
		for want, urls := range map[bool]string{true: c.covered, false: c.others} {
			for url := range strings.FieldsSeq(urls) {
				if allowing.Allows(url) != want || denying.Allows(url) == want {
					t.Errorf("%s covers %s: want %t", pattern, url, want)
				}
			}
		}
	}
}

func TestURLsWithNoSite(t *testing.T) {
	none, _ := New([]string{}, nil)
	most, _ := New(nil, []string{"a.test"})
	for url, want := range map[string][2]bool{
		"about:blank": {true, true}, "data:text/html,x": {true, true}, "blob:null/1": {true, true}, "chrome://version": {false, true},
		"https://b.test": {false, true}, "\x01 ht\ttps://a.\ntest": {}, "https://": {}, "https://1.2.3.4.5": {}, "https://b.test:x": {}, "a.test": {},
	} {
		if got := [2]bool{none.Allows(url), most.Allows(url)}; got != want {
			t.Errorf("%q: got %v, want %v", url, got, want)
		}
	}
}

func TestCookies(t *testing.T) {
	list, _ := New([]string{"www.a.test:8443", "b.test"}, []string{"pay.b.test", "b.test:81"})
	for domain, want := range map[string]bool{
		"www.a.test": true, ".a.test": true, "a.test": false, "mail.a.test": false, ".b.test": true, ".pay.b.test": false, "c.test": false,
	} {
		if list.AllowsCookie(domain) != want {
			t.Errorf("%s: want %t", domain, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for _, pattern := range []string{"", "*", "*.a.test", ".a.test", "https://a.test", "a.test/x", "a.test:", "a.test:0", "a.test b.test", "a.test,b.test", "::1", "1.2.3.256", "data:"} {
		if _, err := New(nil, []string{pattern}); err == nil {
			t.Errorf("%q was taken", pattern)
		}
	}
}

func FuzzAPatternCoversItself(f *testing.F) {
	for _, seed := range []string{"a.test:80", "0x7f.1", "[::1]", "Bücher.example."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		new(List).Allows(text)
		list, err := New(nil, []string{text})
		if text = strings.TrimSpace(text); err == nil && !strings.EqualFold(text, files) && list.Allows("https://"+text+"/") {
			t.Errorf("%q does not deny itself", text)
		}
	})
}
