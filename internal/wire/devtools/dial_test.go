package devtools

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/testkit/must"
)

func TestAUserDataFolderGivesTheEndpoint(t *testing.T) {
	const address = "ws://127.0.0.1:9222/devtools/browser/1ed1"
	for text, want := range map[string]string{
		"9222\n/devtools/browser/1ed1":             address,
		"\ufeff9222\r\n/devtools/browser/1ed1\r\n": address,
		"":                    "",
		"9222":                "",
		"1@a.test\n/devtools": "",
	} {
		folder := t.TempDir()
		must.Do(t, os.WriteFile(filepath.Join(folder, activePortFile), []byte(text), 0o600))
		got, err := locate(folder)
		if want == "" && !errors.Is(err, fault.BadRequest) || want != "" && (err != nil || got.String() != want) {
			t.Errorf("%q: got %v, %v; want %q", text, got, err, want)
		}
	}
}

func TestAPortWithoutAVersionPagePointsToTheFolder(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	if _, err := Dial(t.Context(), server.URL, nil); !errors.Is(err, fault.BadRequest) || !strings.Contains(err.Error(), "user data folder") {
		t.Errorf("got %v", err)
	}
}

func TestAnOldBrowserIsNamed(t *testing.T) {
	for product, old := range map[string]bool{
		"Chrome/139.0.7258.5": true, "HeadlessChrome/125.0.6422.0": true, "Edg/133.0.3065.59": true,
		"Chrome/140.0.7339.80": false, "Edg/156.0.1.2": false, "Other/7.5": false, "": false,
	} {
		if err := checkProduct(product); errors.Is(err, fault.Unsupported) != old {
			t.Errorf("%q: got %v", product, err)
		}
	}
}
