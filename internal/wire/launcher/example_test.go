package launcher_test

import (
	"context"
	"fmt"
	"log"

	"github.com/espai/espai/internal/wire/launcher"
)

func Example() {
	ctx := context.Background()
	b, err := launcher.Launch(ctx, launcher.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer b.Close()

	tabs, err := b.Tabs(ctx)
	fmt.Println(b.About().Browser, tabs, err)
}
