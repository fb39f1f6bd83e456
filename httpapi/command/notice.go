package command

import (
	"strings"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/espai/espai/internal/protocol"
)

// Noticed is the result of a command for which espai had to cure the tab first,
// such as by loading one that the browser had discarded.
type Noticed struct {
	Result any
	Notice string
}

func withNotices(result any, notices []string) any {
	if len(notices) == 0 {
		return result
	}
	notice := "espai " + strings.Join(notices, ", and ")
	if text, ok := result.(string); ok {
		return strings.TrimSuffix(text, "\n") + "\n… " + notice + "\n"
	}
	return Noticed{result, notice}
}

// MarshalJSON writes the result with one more member, "notice".
func (n Noticed) MarshalJSON() ([]byte, error) {
	result, err := protocol.Marshal(n.Result)
	if err != nil || result[0] != '{' {
		return result, err
	}
	return protocol.Marshal(struct {
		Result jsonv2.Value `json:",inline"`
		Notice string       `json:"notice"`
	}{result, n.Notice})
}
