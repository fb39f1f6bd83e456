#!/bin/sh
# Runs a Windows program under Wine, with a HOME and a prefix of its own: .tools/wine, or the folder in ESPAI_WINE_HOME.
set -eu
HOME=${ESPAI_WINE_HOME:-$(cd "$(dirname "$0")/.." && pwd)/.tools/wine}
# Without the overrides a new prefix would download Mono and Gecko.
export HOME WINEPREFIX="$HOME/prefix" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=' LC_ALL=C.UTF-8
unset DISPLAY

# Go needs ProcessPrng, which Wine 8 lacks.
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -e "$random" ]; then
  mkdir -p "$HOME"
  wine wineboot --init >/dev/null 2>&1
  wine winecfg -v win10 >/dev/null 2>&1
  printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$HOME/random.def"
  [ -e "$random" ] || x86_64-w64-mingw32-gcc -shared -o "$random" "$HOME/random.def"
fi
exec wine "$@"
