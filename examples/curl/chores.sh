#!/bin/sh
# Does a small task with curl alone, in the first browser that ~/espai.toml lists,
# and shows each call and its reply.
set -eu

port=$(grep -m1 '^port' ~/espai.toml | tr -dc 0-9)
: "${port:?No host is running. ~/espai.toml says what to check.}"

# call METHOD PATH [JSON] leaves the reply in $reply.
call() {
  printf '\n> %s %s %s\n' "$1" "$2" "${3:-}"
  reply=$(curl -sS --fail-with-body -X "$1" -H 'X-Espai: 1' -H 'Content-Type: application/json' \
    ${3:+--data-binary "$3"} "http://127.0.0.1:$port$2") || {
    printf '%s\n' "$reply"
    exit 1
  }
  printf '%s\n' "$reply"
}

call POST /tabs "{\"url\":\"file://$(cd "$(dirname "$0")" && pwd)/chores.html\"}"
tab=/tabs/$(printf '%s\n' "$reply" | sed 's/^{"id":\([0-9]*\).*/\1/')

call GET "$tab/snapshot"
box=$(printf '%s\n' "$reply" | sed -n 's/^ *\[\([0-9]*\)\] textbox.*/\1/p')

# Each reply says what changed, so one snapshot is enough.
call POST "$tab/type" "{\"ref\":$box,\"text\":\"walk the dog\",\"submit\":true}"
call POST "$tab/type" "{\"ref\":$box,\"text\":\"water the ferns\",\"submit\":true}"
call POST "$tab/check" '{"role":"checkbox","near":"walk the dog"}'
call POST "$tab/click" '{"name":"Delete","near":"water the ferns"}'
call DELETE "$tab"
