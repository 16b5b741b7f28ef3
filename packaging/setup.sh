# Shared by `run` and `test`: installs whatever is missing, and is quick when nothing is.
# Tools go under .tools/ and Python packages under .venv/; only Debian's packages go elsewhere.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
pins=$root/packaging/constraints.txt
uv=$root/.tools/uv/bin/uv

qt_libraries=(
  libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libx11-xcb1 libxkbcommon-x11-0
  libxcb-{cursor0,icccm4,image0,keysyms1,randr0,render-util0,shape0,shm0,sync1,xfixes0,xkb1}
  fonts-dejavu-core
)

say() { echo "sayso setup: $*" >&2; }

is_installed() {
  # Newer releases renamed some libraries with a t64 ending.
  dpkg-query -W -f '${Status}\n' "$1" "$1t64" 2>/dev/null | grep 'ok installed' >/dev/null
}

debian_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    (set +o pipefail && is_installed "$package") || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_uv() {
  [[ -x $uv ]] && return
  python3 -c 'import ensurepip' 2>/dev/null || debian_packages python3 python3-venv ca-certificates
  say "installing uv"
  python3 -m venv "$root/.tools/uv"
  "$root/.tools/uv/bin/pip" install --quiet --constraint "$pins" uv >&2
}

python_packages() { # NAME [uv pip install arguments]
  local stamp=$root/.venv/.$1-installed
  [[ $stamp -nt $pins && $stamp -nt $root/pyproject.toml ]] && return
  install_uv
  say "installing Python packages"
  (
    cd "$root"
    [[ -x .venv/bin/python ]] || "$uv" venv --quiet .venv
    "$uv" pip install --quiet --python .venv --compile-bytecode --constraint "$pins" "${@:2}"
  )
  touch "$stamp"
}
