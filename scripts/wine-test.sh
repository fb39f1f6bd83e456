#!/bin/sh
# Runs the Windows build of the tests that need no browser, under Wine. The arguments are those of go test.
set -eu
cd "$(dirname "$0")/.."

# What Wine cannot show: it makes no symbolic links, names no parent process, gives no time for a connection,
# does not append in one step, and has neither sh nor Node.
links='TestFilesAsPeopleLeaveThem|TestInRepository|TestLinksAndFolders|TestAFileThatCannotBeReadIsNotAnAbsentOne'
callers='TestRegisterPrunes|TestAgents|TestServesGuardedAndListed'
others='TestWritersShareABoundedLog|TestTicks|TestHeaderTeachesHowToGetThePort'

# Wine's server and services stay up meanwhile, or they would start within a test and hold its output open.
scripts/wine.sh cmd /c ver >/dev/null 2>&1
export WINEPREFIX="${ESPAI_WINE_HOME:-$PWD/.tools/wine}/prefix"
wineserver --wait
wineserver --persistent >/dev/null 2>&1
trap 'wineserver --kill' EXIT
scripts/wine.sh wineboot >/dev/null 2>&1

# Wine 8 lacks the call by which Go removes a folder's files, so Go is made to use the one for older systems.
source=$(go env GOROOT)/src/internal/syscall/windows/at_windows.go
sed 's/^var TestDeleteatFallback bool/& = true/' "$source" >"$WINEPREFIX/at_windows.go"
printf '{"Replace": {"%s": "%s"}}' "$source" "$WINEPREFIX/at_windows.go" >"$WINEPREFIX/overlay.json"

GOOS=windows go test -short -vet=off -timeout 3m -overlay "$WINEPREFIX/overlay.json" -exec "$PWD/scripts/wine.sh" \
  -skip "^($links|$callers|$others)\$" "$@"
