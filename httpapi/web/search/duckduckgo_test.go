package search

import "testing"

func TestBangsAreQuoted(t *testing.T) {
	for query, want := range map[string]string{
		"css !important rule": "css '!important' rule",
		"!w !g mills":         "'!w' '!g' mills",
		`"a !b" c`:            `"a '!b'" c`,
		"hello! a!=b":         "hello! a!=b",
	} {
		if got := quoteBangs(query); got != want {
			t.Errorf("%q: got %q, want %q", query, got, want)
		}
	}
}
