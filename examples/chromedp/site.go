package main

import (
	"embed"
	"encoding/json"
	"net/http"
	"net/http/httptest"
)

//go:embed *.html
var pages embed.FS

// startShop serves a page whose search form is in a frame from another site.
func startShop() *httptest.Server {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(pages))
	mux.HandleFunc("/api/stock", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{"product": r.FormValue("q"), "stock": 7})
	})
	return httptest.NewServer(mux)
}
