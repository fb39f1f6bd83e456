name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Debian, since Ubuntu's Chromium is a Snap, which cannot start a native host.
  linux:
    strategy:
      fail-fast: false
      matrix:
        target: [test, dist-check, windows-check]
    runs-on: ubuntu-latest
    container:
      image: golang:1.26-bookworm
      options: --init --shm-size=2g
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: git config --global --add safe.directory '*'
      - run: make ${{ matrix.target }}

  # The tests that need no browser, then the host with the runner's own Chrome.
  others:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go test -short ./...
      - run: go run ./examples/library
