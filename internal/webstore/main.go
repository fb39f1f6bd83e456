// Command webstore writes the extension as an archive for the Chrome Web Store or Edge Add-ons.
//
//	go run ./internal/webstore FILE.zip
package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/espai/espai/extension"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./internal/webstore FILE.zip")
	}
	data, err := archive()
	if err == nil {
		err = os.WriteFile(os.Args[1], data, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func archive() ([]byte, error) {
	files, err := extension.Files(extension.Identity{})
	if err != nil {
		return nil, err
	}
	var manifest map[string]any
	if err := json.Unmarshal(files["manifest.json"], &manifest); err != nil {
		return nil, err
	}
	delete(manifest, "key") // a store refuses it, and gives an id of its own
	if files["manifest.json"], err = json.MarshalIndent(manifest, "", "  "); err != nil {
		return nil, err
	}
	var data bytes.Buffer
	writer := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := writer.Create(name)
		if err == nil {
			_, err = file.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err = writer.Close()
	return data.Bytes(), err
}
