package main

import (
	_ "embed" // for the page
	"io"
	"net/http"
	"net/http/httptest"
)

//go:embed shop.html
var page string

func startShop() *httptest.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
	mux.HandleFunc("POST /orders", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, `{"number":17}`)
	})
	return httptest.NewServer(mux)
}
