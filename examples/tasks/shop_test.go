package main

import (
	"testing"

	"github.com/espai/espai"
	"github.com/espai/espai/browser"
	"github.com/espai/espai/snapshot"
)

func TestShop(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	b, err := espai.Launch(t.Context(), &espai.LaunchOptions{Downloads: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.Close() })
	shop := startShop()
	t.Cleanup(shop.Close)

	for _, email := range []string{"ann@example.com", "bob@example.com"} {
		t.Run(email, func(t *testing.T) {
			t.Parallel()
			ctx := t.Context()
			user, err := b.NewContext(ctx) // cookies and storage of its own
			if err != nil {
				t.Fatal(err)
			}
			defer user.Close()
			tab, err := user.Open(ctx, shop.URL)
			if err != nil {
				t.Fatal(err)
			}
			if _, err := tab.Type(ctx, snapshot.Label("Email"), email, &browser.TypeOptions{Submit: true}); err != nil {
				t.Fatal(err)
			}
			if _, err := tab.Wait(ctx, browser.Condition{Text: "Shipped to " + email, In: snapshot.TestID("state")}); err != nil {
				t.Error(err) // it says what the element holds
			}
		})
	}
}
