#!/bin/sh
# Launches a headless browser under a scratch HOME, and runs chores.sh against it.
set -eu
cd "$(dirname "$0")/../.."

scratch=$(mktemp -d)
host=
trap '[ -z "$host" ] || { kill "$host"; wait "$host"; }; rm -rf "$scratch"' EXIT
go build -o "$scratch/espai-host" ./cmd/espai-host
export HOME="$scratch" XDG_CONFIG_HOME="$scratch/.config"

# The host prints its address once it serves. The demo needs no network.
mkfifo "$scratch/ready"
"$scratch/espai-host" launch -- --disable-background-networking --disable-component-update --disable-quic \
  '--host-resolver-rules=MAP * ~NOTFOUND' >"$scratch/ready" &
host=$!
read -r address <"$scratch/ready"
echo "espai-host launch serves $address"
examples/curl/chores.sh
