package protocol_test

import (
	"errors"
	"fmt"

	"github.com/espai/espai/internal/protocol"
)

func Example() {
	var title string
	_ = protocol.Unmarshal([]byte(`"half \ud83c"`), &title)
	fmt.Printf("%+q\n", title)
	fmt.Println(protocol.ReasonOf(errors.New("No tab with id: 7.")) == protocol.NoTab) //nolint:revive // Chromium's words
	// Output:
	// "half \ufffd"
	// true
}
