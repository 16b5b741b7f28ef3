#!/usr/bin/env bash
# wine.sh CMD [ARG...]
#
# Runs CMD, a Linux command such as `wine python.exe -m sayso status` or a shell
# script, beside a private Wine desktop with a taskbar and a tray. Exits with
# CMD's status (125 if Wine did not come up). See session.sh for the options,
# and make-windows.sh for a Windows Python with Sayso in it.
#
#   WINE_PREFIX=DIR    an existing folder to keep drive C: in, which saves making
#                      it each time; one session at a time may use it
source "$(dirname "$0")/session.sh"

export DISPLAY=$screen WINEPREFIX=${WINE_PREFIX:-$dir/wine} WINEDEBUG=-all
# numpy needs Microsoft's ucrtbase, which lies beside conda-forge's python.exe.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase=n,b'
mkdir -p "$WINEPREFIX"
if [[ ! -e $WINEPREFIX/ready ]]; then
  {
    wineboot --init &&
      wine reg add 'HKCU\Software\Wine\Explorer' /v Desktop /d shell /f &&
      wine reg add 'HKCU\Software\Wine\Explorer\Desktops' /v shell /d "$size" /f &&
      wineserver --wait && touch "$WINEPREFIX/ready"
  } </dev/null >"$dir/log/wineboot" 2>&1 || die "wineboot failed: $(tail "$dir/log/wineboot")"
fi
wineserver --persistent
wine cmd /c exit </dev/null >"$dir/log/wine" 2>&1 || die "wine did not start"
finish "$@"
