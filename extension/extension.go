// Package extension holds espai's browser extension and the Go end of its relay.
//
// The extension has no page logic. It starts a native host, forwards debugger
// commands and events, and makes the few chrome.* calls that the DevTools
// protocol lacks there. Its popup shows the user what the host does, pauses it, and
// sets how far it may reach. [Files] returns what the browser loads, and [NewRelay]
// turns the host's stdin and stdout into a transport.Transport.
//
// Match its errors with errors.Is and browser.ErrBadValue.
package extension

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/version"
	"github.com/espai/espai/nativemsg"
)

// The stock extension's identity.
const (
	// HostName is the native host that the stock extension starts.
	HostName = "com.espai.host"
	// Key is the public key that fixes the stock extension's id. No private key exists.
	Key = "MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAzvq0ImobaoZvcJSn2sbr40xhboZF3u1qISDiDAQQGCsKwL+3q/GjWkUbqwd4hDt5yICxxAarMAGW56qK4pnMBLBlR+cbFDFxx+h3pP3iq5wC55JzJId1aSHmkAHrRtkJXxD/ocuPqvOzH+JZbE+JdK8hdkq1MHl68y28Lw2i7xHg1qbYkn0h5Wv7ZuRwgMii+OtYBq0U9vxvG64tPVznNaXU2OdrsJCjLpd6EEAsm5oDLhNHCW3FQABhdcYldUJ/LPsig+4+pbgbe8k4YbHSzgqJjsxoX5fLOiZ+9S7+z6MgzrV9MWEJPUjRt72BQBzVP9XUZp+8fxYHojcoltiN1wIDAQAB"
	// ID is the id that Key gives.
	ID = "adhoffahpjbifdfalhocbdbkphfbobmk"
)

// StampFile is the one of [Files] that holds the build's stamp, a digest of the
// others. A worker whose [Relay.About] has another stamp runs older code.
const StampFile = "stamp.txt"

//go:embed worker
var worker embed.FS

// Identity lets a custom host's extension live beside the stock one.
// An empty field takes the stock value.
type Identity struct {
	HostName string // the native host to start
	Key      string // base64 of a DER public key
	Name     string // shown in the browser's list of extensions and on its debugging banner
}

// IDOf returns the id that a browser gives to an extension with this key.
func IDOf(key string) (string, error) {
	der, err := base64.StdEncoding.DecodeString(key)
	if err != nil || len(der) == 0 {
		return "", fault.BadValue.Errorf("the extension's key is not base64: " +
			"make one with `openssl genrsa 2048 | openssl rsa -pubout -outform DER | openssl base64 -A`")
	}
	sum := sha256.Sum256(der)
	id := make([]byte, 0, 32)
	for _, b := range sum[:16] {
		id = append(id, 'a'+b>>4, 'a'+b&0xf)
	}
	return string(id), nil
}

// Origin returns the origin of the extension with this id, as a host manifest names it.
func Origin(id string) string { return "chrome-extension://" + id + "/" }

// Files returns the unpacked extension by file name. It has no subfolders.
func Files(identity Identity) (map[string][]byte, error) {
	hostName, key := cmp.Or(identity.HostName, HostName), cmp.Or(identity.Key, Key)
	if err := nativemsg.ValidateName(hostName); err != nil {
		return nil, err
	}
	if _, err := IDOf(key); err != nil {
		return nil, err
	}
	files, err := embedded()
	if err != nil {
		return nil, fmt.Errorf("read the embedded extension: %w", err)
	}
	files["manifest.json"], err = withFields(files["manifest.json"], map[string]any{
		"key": key, "name": cmp.Or(identity.Name, "espai"), "version": version.Number,
	})
	if err != nil {
		return nil, fmt.Errorf("complete the extension's manifest: %w", err)
	}
	// The worker lets this code, and no other, into a tab that may only be read.
	source, _ := json.Marshal(script.Source()) // a string
	files["page-script.js"] = fmt.Appendf(nil, "export const pageScript = %s;\nexport const scriptReference = %q;\n", source, script.Reference())
	stamp := digest(hostName, files)
	files[StampFile] = []byte(stamp)
	files["build.js"] = fmt.Appendf(nil, "export const build = { hostName: %q, version: %q, stamp: %q };\n",
		hostName, version.Number, stamp)
	return files, nil
}

func embedded() (map[string][]byte, error) {
	entries, err := fs.ReadDir(worker, "worker")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		if files[entry.Name()], err = worker.ReadFile("worker/" + entry.Name()); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// withFields adds fields to a JSON object that lacks them.
func withFields(object []byte, fields map[string]any) ([]byte, error) {
	if err := json.Unmarshal(object, &fields); err != nil {
		return nil, err
	}
	return json.MarshalIndent(fields, "", "  ")
}

func digest(hostName string, files map[string][]byte) string {
	all := []byte(hostName)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		all = fmt.Appendf(all, "\x00%s\x00%s", name, files[name])
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(all))
}
