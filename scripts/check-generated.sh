#!/bin/sh
# Fails if `go generate` changes a Go file. It leaves the new files in place.
set -eu
cd "$(dirname "$0")/.."

checksums() { find . \( -name node_modules -o -name '.?*' \) -prune -o -name '*.go' -exec cksum {} + | sort; }

before=$(checksums)
go generate ./...
if changed=$(checksums | grep -vxF "$before"); then
  echo "These generated files were out of date. Commit them as they are now:" >&2
  echo "$changed" | cut -d' ' -f3- >&2
  exit 1
fi
