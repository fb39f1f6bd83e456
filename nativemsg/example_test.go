package nativemsg_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/espai/espai/nativemsg"
)

func Example() {
	var stream bytes.Buffer // a host writes to os.Stdout and reads os.Stdin
	if err := nativemsg.Write(&stream, []byte(`{"say":"hello"}`)); err != nil {
		log.Fatal(err)
	}
	message, err := nativemsg.Read(&stream)
	fmt.Println(string(message), err)
	// Output: {"say":"hello"} <nil>
}

func ExampleSystem_Locations() {
	chrome := nativemsg.System{GOOS: "linux", Home: "/home/ada"}.Locations()[0]
	fmt.Println(chrome.Browser, chrome.ManifestDir)
	// Output: Chrome /home/ada/.config/google-chrome/NativeMessagingHosts
}
