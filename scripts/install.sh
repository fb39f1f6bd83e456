#!/bin/sh
# Fetches a release of espai for Linux or macOS, verifies it, and runs its install command.
# Usage: ESPAI_BASE_URL=URL sh install.sh [arguments for espai-host install]
#
#   ESPAI_BASE_URL  where the folder that `make dist` builds is served; there is no default
#   ESPAI_VERSION   such as 0.2.0; the default is the one in latest.txt there
#   ESPAI_PREFIX    the folder to install into; the default is ~/espai
set -eu

fail() {
  printf 'install.sh: %s Nothing was installed.\n' "$1" >&2
  exit 1
}

have() { command -v "$1" >/dev/null 2>&1; }

# The checksums come from the same place as the archive, so the way there has to be safe.
check_address() {
  case $base in
  '') fail "Set ESPAI_BASE_URL to the address of a release: the folder that 'make dist' builds." ;;
  http://*@*) ;;
  https://* | file://* | http://127.0.0.1[:/]* | http://localhost[:/]*) return ;;
  esac
  fail "ESPAI_BASE_URL must start with https:// or file://, or with http:// for 127.0.0.1 and localhost."
}

find_platform() {
  case $(uname -s) in
  Linux) system=linux ;;
  Darwin) system=darwin ;;
  *) fail "This script is for Linux and macOS, not $(uname -s). On Windows, run install.ps1." ;;
  esac
  case $(uname -m) in
  x86_64 | amd64) architecture=amd64 ;;
  aarch64 | arm64) architecture=arm64 ;;
  *) fail "There is no release for $(uname -m). Build espai from source." ;;
  esac
}

# fetch PATH saves a file of the release in the work folder.
fetch() {
  curl --fail --silent --show-error --globoff --location --proto-redir =https \
    --connect-timeout 30 --speed-limit 1 --speed-time 60 --max-filesize 200000000 \
    --output "$work/${1##*/}" "$base/$1" ||
    fail "Could not fetch $1. Check ESPAI_BASE_URL and ESPAI_VERSION, or try again."
}

find_version() {
  version=${ESPAI_VERSION:-latest}
  if [ "$version" = latest ]; then
    fetch latest.txt
    version=$(plain <"$work/latest.txt" | tr -d '[:space:]')
  fi
  version=${version#v}
  case $version in
  '' | [!0-9]* | *[!0-9.]*) fail "The version, from ESPAI_VERSION or else latest.txt, is not of the form 0.2.0." ;;
  esac
}

# plain drops the byte order mark and the carriage returns of a file that was saved on Windows.
plain() { LC_ALL=C tr -d '\357\273\277\r'; }

sha256() { if have sha256sum; then sha256sum; else shasum -a 256; fi | cut -d' ' -f1; }

verify() {
  listed=$(plain <"$work/checksums.txt" | awk -v name="$1" '$2 == name || $2 == "*" name { print tolower($1) }')
  [ -n "$listed" ] || fail "checksums.txt does not list $1."
  [ "$(sha256 <"$work/$1")" = "$listed" ] || fail "$1 does not match its checksum: it was cut short or changed. Try again."
}

main() {
  base=${ESPAI_BASE_URL:-}
  base=${base%/}
  check_address
  find_platform
  have curl || fail "Install curl first."
  have sha256sum || have shasum || fail "Install sha256sum or shasum first."
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM

  find_version
  name=espai_${version}_${system}_$architecture
  fetch "v$version/checksums.txt"
  fetch "v$version/$name.tar.gz"
  verify "$name.tar.gz"
  tar -xzf "$work/$name.tar.gz" -C "$work" "$name/espai-host" || fail "Could not unpack $name.tar.gz."
  "$work/$name/espai-host" version ||
    fail "The host does not run. If the temporary folder is mounted noexec, set TMPDIR to another."
  "$work/$name/espai-host" install "$@"
}

# In braces, so that a copy of this script that was cut short runs nothing.
{ main "$@"; }
