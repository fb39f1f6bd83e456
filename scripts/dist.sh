#!/bin/sh
# Builds a release with GoReleaser, publishes nothing, and lays it out in dist/ as install.sh and install.ps1 expect.
# Usage: scripts/dist.sh SYSTEM/ARCHITECTURE...
set -eu
cd "$(dirname "$0")/.."

fail() {
  echo "dist.sh: $1" >&2
  exit 1
}

[ $# -gt 0 ] || fail "name the platforms, such as linux/amd64, or run make dist for all."
for platform in "$@"; do
  case $platform in
  linux/amd64 | linux/arm64 | darwin/amd64 | darwin/arm64 | windows/amd64 | windows/arm64) ;;
  *) fail "'$platform' is not linux, darwin or windows, then /amd64 or /arm64." ;;
  esac
done
case "$*" in *windows*) skip= ;; *) skip=--skip=scoop ;; esac
case "$*" in *linux* | *darwin*) ;; *) skip=--skip=homebrew ;; esac

version=$(sed -n 's/^const Number = "\(.*\)"$/\1/p' internal/version/version.go)
scripts/setup.sh goreleaser
sed "s/targets: .*/targets: [$(echo "$*" | tr '/ ' '_,')]/" .goreleaser.yaml |
  ESPAI_VERSION=$version .tools/goreleaser release --snapshot --clean --timeout 1h --config - ${skip:+"$skip"}

# Only now, so that a failed build leaves the last release whole.
rm -rf "dist/v$version"
mkdir -p "dist/v$version"
find .tools/release ".tools/extension/espai_${version}_extension.zip" -type f \
  \( -name '*.tar.gz' -o -name '*.zip' -o -name checksums.txt -o -name espai.rb -o -name espai.json \) -exec cp {} "dist/v$version" \;
echo "$version" >dist/latest.txt
echo "The release is in dist/v$version."
