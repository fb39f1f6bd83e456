package policy

import (
	"errors"
	"testing"
)

func TestSitesFollowTheirSupply(t *testing.T) {
	var lists SiteLists
	var failure error
	enforced := 0
	sites := Sites{Supply: func() (SiteLists, error) { return lists, failure }, Enforce: func() { enforced++ }}
	for _, step := range []struct {
		name     string
		lists    SiteLists
		failure  error
		blocks   bool
		enforced int
	}{
		{name: "no list"},
		{name: "denied", lists: SiteLists{Deny: []string{"bank.test"}}, blocks: true, enforced: 1},
		{name: "the same again", lists: SiteLists{Deny: []string{"bank.test"}}, blocks: true, enforced: 1},
		{name: "allowed", lists: SiteLists{Allow: []string{"bank.test"}}, enforced: 2},
		{name: "unreadable", failure: errors.New("no settings"), blocks: true, enforced: 3},
		{name: "malformed", lists: SiteLists{Deny: []string{"a b"}}, blocks: true, enforced: 4},
		{name: "removed", enforced: 5},
	} {
		lists, failure = step.lists, step.failure
		const url = "https://www.bank.test/"
		if err := sites.Check(url); (err != nil) != step.blocks || sites.Blocks(url) != step.blocks || enforced != step.enforced {
			t.Errorf("%s: %v, enforced %d times", step.name, err, enforced)
		}
	}
}
