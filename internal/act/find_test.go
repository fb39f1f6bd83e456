package act

import "testing"

func TestSiteLock(t *testing.T) {
	for _, c := range []struct {
		from, to string
		allowed  bool
	}{
		{"https://a.example/one", "https://A.example:443/two?x", true},
		{"https://a.example/", "blob:https://a.example/1234", true},
		{"about:blank", "https://a.example/", true},
		{"file:///a.html", "file:///b.html", true},
		{"https://a.example/", "https://b.example/", false},
		{"https://a.example/", "https://login.a.example/", false},
		{"http://localhost:3000/", "http://localhost:4000/", false},
		{"file:///a.html", "https://a.example/", false},
	} {
		var lock siteLock
		if err := lock.check("the tab", c.from); err != nil {
			t.Fatal(err)
		}
		if err := lock.check("the tab", c.to); (err == nil) != c.allowed {
			t.Errorf("from %s to %s: %v", c.from, c.to, err)
		}
	}
}
