#!/bin/sh
# Installs what is missing of the things named, or says what to install.
# Usage: scripts/setup.sh [browser] [curl] [jq] [display] [race] [linters] [goreleaser] [wine] [php] [phpmyadmin]
set -eu
cd "$(dirname "$0")/.."

packages=
advice=

have() { command -v "$1" >/dev/null 2>&1; }

# lack DEBIAN_PACKAGES WHAT notes something that the system has to provide.
lack() {
  packages="$packages $1"
  advice="$advice
  - $2"
}

have_browser() {
  [ -z "${ESPAI_BROWSER:-}" ] || return 0
  for name in chromium chromium-browser google-chrome google-chrome-stable \
    "/Applications/Chromium.app/Contents/MacOS/Chromium" \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    if have "$name"; then return 0; fi
  done
  return 1
}

install_packages() {
  # Debian only: Ubuntu's chromium is a Snap, which confines native hosts.
  if ! grep -qs '^ID=debian$' /etc/os-release; then
    echo "Install these, then run this again:$advice" >&2
    exit 1
  fi
  if [ "$(id -u)" != 0 ]; then
    echo "Run this, then try again: sudo apt-get update && sudo apt-get install$packages" >&2
    exit 1
  fi
  echo "Installing$packages"
  apt-get update -qq
  # shellcheck disable=SC2086 # a list of words
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $packages >/dev/null
}

# install_tool NAME VERSION GO_PACKAGE puts a program into .tools.
install_tool() {
  prefix=$PWD/.tools/$1-$2
  if [ ! -x "$prefix/bin/$1" ]; then
    echo "Installing $1 $2 into .tools"
    if have micromamba; then
      micromamba create -q -y -p "$prefix" -c conda-forge "$1=$2"
    else
      GOBIN=$prefix/bin go install "$3@v$2"
    fi
  fi
  ln -sf "$1-$2/bin/$1" ".tools/$1"
}

install_node_modules() {
  if ! cmp -s package-lock.json node_modules/.installed-lock.json; then
    npm ci --ignore-scripts --no-audit --no-fund
    cp package-lock.json node_modules/.installed-lock.json
  fi
}

if ! have go; then
  echo "Install Go 1.26 or later (https://go.dev/dl/), then run this again." >&2
  exit 1
fi

linters=false
for need in "$@"; do
  case $need in
  browser) have_browser || lack "chromium fonts-liberation" "Chromium (or set ESPAI_BROWSER to a browser's path)" ;;
  curl) have curl || lack curl "curl" ;;
  jq) have jq || lack jq "jq" ;;
  goreleaser) install_tool goreleaser 2.11.2 github.com/goreleaser/goreleaser/v2 ;;
  wine)
    have wine || lack "wine wine64" "Wine"
    have x86_64-w64-mingw32-gcc || lack gcc-mingw-w64-x86-64-win32 "MinGW-w64's gcc"
    ;;
  php)
    # The "core" packages bring no service.
    [ -x /usr/sbin/mariadbd ] && have mariadb || lack "mariadb-server-core mariadb-client-core" "MariaDB"
    [ "$(php -m 2>/dev/null | grep -cxE 'mysqli|gd|xml|mbstring')" = 4 ] ||
      lack "php-cli php-mysql php-gd php-xml php-mbstring" "PHP, with mysqli, gd, xml and mbstring"
    ;;
  phpmyadmin) [ -d /usr/share/phpmyadmin ] || lack "dbconfig-no-thanks phpmyadmin" "phpMyAdmin" ;;
  display)
    [ "$(uname)" = Linux ] || continue
    have Xvfb || lack xvfb "Xvfb (the package is xvfb or xorg-x11-server-Xvfb)"
    have xdotool || lack xdotool "xdotool"
    have openbox || lack openbox "Openbox"
    ;;
  race) [ "$(uname)" != Linux ] || have "$(go env CC)" || lack "gcc libc6-dev" "gcc, for Go's race detector" ;;
  linters)
    have npm || lack npm "Node.js 18 or later, with npm"
    linters=true
    ;;
  *)
    echo "Unknown need '$need'. Name any of: browser curl jq display race linters goreleaser wine php phpmyadmin" >&2
    exit 2
    ;;
  esac
done

[ -z "$packages" ] || install_packages
if $linters; then
  install_tool golangci-lint 2.12.2 github.com/golangci/golangci-lint/v2/cmd/golangci-lint
  install_tool actionlint 1.7.12 github.com/rhysd/actionlint/cmd/actionlint
  install_node_modules
fi
