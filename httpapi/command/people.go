package command

import (
	"context"

	"github.com/espai/espai/browser"
)

type askArgs struct {
	Message  string `json:"message"       jsonschema:"what the user is to do, in at most 500 characters"`
	URL      string `json:"url,omitzero"  jsonschema:"done once the tab's address holds this"`
	Text     string `json:"text,omitzero" jsonschema:"done once this text is visible"`
	Selector string `json:"sel,omitzero"  jsonschema:"done once something visible matches this CSS"`
	Gone     string `json:"gone,omitzero" jsonschema:"done once this CSS or text is no longer visible"`
}

type answered struct {
	Answer browser.Answer `json:"answer"`
}

func peopleRows() Table {
	return Table{
		OnTab(Spec{
			Name: "ask", Group: groupWait, Example: `{"message":"Please sign in"}`,
			Summary: `Hands the tab to the user. answer: done, declined, or waiting (call again).`,
			Help: "The user gets a notification, and no focus is taken. Until they answer, no other call works on the tab, and nothing that they type is read. " +
				"url, text, sel and gone end the wait as they do for wait; its other conditions could read what they type. " +
				"After timeout_ms (30000) the question stays open, and the same call goes on waiting. A headless browser is unsupported.",
		}, func(ctx context.Context, tab *browser.Tab, a askArgs) (answered, error) {
			answer, err := tab.Ask(ctx, a.Message, &browser.Condition{URL: a.URL, Text: a.Text, Selector: a.Selector, Gone: a.Gone})
			return answered{answer}, err
		}),

		OnBrowser(Spec{
			Name: "secrets", Group: groupAct, ReadOnly: true,
			Summary: `Lists the names and sites of the user's secrets, which fill and type enter with "secret":NAME.`,
			Help:    "No call gives a value. Only the user can add one, under [secrets] in the settings.",
		}, func(_ context.Context, b *browser.Browser, _ None) (items[browser.SecretInfo], error) {
			list, err := b.Secrets()
			return items[browser.SecretInfo]{list}, err
		}),

		OnBrowser(Spec{
			Name: "close_all", Group: groupTabs, Route: "DELETE /tabs",
			Summary: "Closes the tabs that this agent opened, and their popups.",
			Help: "The header X-Espai-Agent names the agent. Tabs that the user has shared with it or dragged out of its group stay. " +
				"kept says why any other did, such as a page that asks first.",
		}, func(ctx context.Context, b *browser.Browser, a closeArgs) (*browser.Closing, error) {
			return b.CloseTabs(ctx, &browser.CloseOptions{Force: a.Force})
		}),
	}
}
