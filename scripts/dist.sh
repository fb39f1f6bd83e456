#!/bin/sh
# Builds a release into dist/, laid out as install.sh and install.ps1 expect to find it at ESPAI_BASE_URL.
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
  linux/amd64 | linux/arm64 | darwin/amd64 | darwin/arm64) ;;
  windows/amd64 | windows/arm64) scripts/setup.sh zip ;;
  *) fail "'$platform' is not linux, darwin or windows, then /amd64 or /arm64." ;;
  esac
done

version=$(sed -n 's/^const Number = "\(.*\)"$/\1/p' internal/version/version.go)
[ -n "$version" ] || fail "internal/version/version.go has no version."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
mkdir "$work/release"

for platform in "$@"; do
  system=${platform%/*} architecture=${platform#*/}
  name=espai_${version}_${system}_$architecture
  echo "build $name"
  mkdir -p "$work/$name"
  cp LICENSE README.md "$work/$name/"
  CGO_ENABLED=0 GOOS=$system GOARCH=$architecture go build -trimpath -ldflags='-s -w' -o "$work/$name/" ./cmd/espai-host
  if [ "$system" = windows ]; then
    (cd "$work" && zip -qrX "release/$name.zip" "$name")
  else
    # The variable keeps macOS's tar from adding files of its own.
    COPYFILE_DISABLE=1 tar -czf "$work/release/$name.tar.gz" --numeric-owner -C "$work" "$name"
  fi
done

(
  cd "$work/release"
  if command -v sha256sum >/dev/null; then sha256sum espai_*; else shasum -a 256 espai_*; fi >checksums.txt
)
# Only now, so that a failed build leaves the last release whole.
mkdir -p dist
rm -rf "dist/v$version"
mv "$work/release" "dist/v$version"
echo "$version" >dist/latest.txt
echo "The release is in dist/v$version."
