package remote_test

import (
	"context"
	"fmt"

	"github.com/espai/espai/internal/wire/remote"
)

func Example() {
	ctx := context.Background()
	host, err := remote.Dial(ctx, "http://127.0.0.1:43111", "the token from espai.toml")
	if err != nil {
		fmt.Println(err)
		return
	}
	defer host.Close()
	fmt.Println(host.Tabs(ctx))
}
