package origin_test

import (
	"fmt"
	"testing"

	"github.com/espai/espai/internal/origin"
)

func Example() {
	site, _ := origin.Parse("HTTPS://user@Bücher.example:443/a%?b")
	fmt.Println(site, origin.Host(site))
	// Output: https://xn--bcher-kva.example xn--bcher-kva.example
}

func FuzzParse(f *testing.F) {
	for address, want := range map[string]string{
		"http://[::1]:08080/": "http://[::1]:8080", `https://a.test\@b.test/`: "https://a.test", "https://a.test@b.test": "https://b.test",
		"a.test": "", "https://*.test": "", "file:///a": "", "https://a.test:99999": "", "https://": "",
	} {
		if got, _ := origin.Parse(address); got != want {
			f.Errorf("%s: got %q, want %q", address, got, want)
		}
		f.Add(address)
	}
	f.Fuzz(func(t *testing.T, address string) {
		if site, err := origin.Parse(address); err == nil {
			if again, _ := origin.Parse(site); again != site {
				t.Errorf("%q gave %q, and that gave %q", address, site, again)
			}
		}
	})
}
