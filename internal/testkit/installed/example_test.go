package installed_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

func Example() {
	ctx := context.Background()
	home, _ := os.MkdirTemp("", "home")
	defer os.RemoveAll(home)
	program, err := installed.Build(ctx, "cmd/espai-host", home)
	if err != nil {
		log.Print(err)
		return
	}
	if host, err := installed.Start(ctx, program, installed.Home(home), testbrowser.Options{}); err == nil {
		defer host.Chrome.Close()
		fmt.Println(host.URL())
	}
}
