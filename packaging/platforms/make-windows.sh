#!/usr/bin/env bash
# make-windows.sh PREFIX WHEEL
#
# Makes PREFIX, for wine.sh's WINE_PREFIX: Windows CPython 3.11 in C:\Python and a
# venv in C:\sayso with WHEEL and its Windows dependencies, so that
# C:\sayso\Scripts\sayso.exe is there. Run again, it brings the venv up to date.
# Needs micromamba, uv, binutils and PLATFORM_ROOT.
set -eu
mkdir -p "$1"
export WINE_PREFIX=$(realpath "$1")
wheel=$(realpath "$2") wine=$(dirname "$(realpath "$0")")/wine.sh c=$WINE_PREFIX/drive_c
pins=$(realpath "$(dirname "$0")/../constraints.txt")
cd "$WINE_PREFIX"
if [[ ! -e $c/sayso ]]; then
  # Not 3.12 or later: their os.getppid needs PssCaptureSnapshot, which Wine 10 lacks.
  micromamba create -qy --platform win-64 -p "$c/Python" -c conda-forge python=3.11 icu
  rm -rf "$c/Python/lib" # Wine would take it for Lib.
  "$wine" wine 'C:\Python\python.exe' -m venv --without-pip 'C:\sayso'
  # Qt wants Windows' own icuuc.dll, which Wine 10 lacks. This one forwards to ICU's.
  icu=$(basename "$c"/Python/Library/bin/icuuc[0-9]*.dll .dll) version=${icu#icuuc}
  cp "$c"/Python/Library/bin/icu{uc,dt}"$version".dll "$c/windows/system32/"
  rm "$c/Python/Library/bin/icuuc.dll"
  { echo EXPORTS; objdump -p "$c/windows/system32/$icu.dll" | grep -oiE "\bucnv_\w+_$version\b" |
    sort -u | sed -E "s/(.*)_$version/\1 = $icu.&/"; } >icuuc.def
  ld -m i386pep --shared -e 0 icuuc.def -o "$c/windows/system32/icuuc.dll"
fi
site=$c/sayso/Lib/site-packages
uv pip install -q --python-version 3.11 --python-platform x86_64-pc-windows-msvc --only-binary :all: \
  --constraint <(grep -Ev '^(pyside6|shiboken6)' "$pins") --target "$site" \
  "$wheel[postgres]" pip pyinstaller hypothesis pytest{,-qt,-timeout} \
  "pyside6-essentials<6.12" # 6.12 finds no screen in Wine 10.
rm -rf "$site/bin" "$site/sayso" "$site"/sayso-*
cp "$wheel" "$c/" # Windows' own pip makes the .exe files.
"$wine" wine 'C:\sayso\Scripts\python.exe' -m pip install -q --no-deps --no-index --force-reinstall "C:\\${wheel##*/}"
