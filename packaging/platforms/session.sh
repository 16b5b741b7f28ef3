# session.sh: sourced by wine.sh, sway.sh, gnome.sh and kde.sh. Needs root.
#
# It starts the calling script again inside PLATFORM_ROOT (see make-root.sh), in
# new network (loopback only), mount, IPC and PID namespaces, with a scratch
# HOME, an empty environment and an Xvfb screen. Ending the one process that it
# started, by pid, ends that session and nothing else. Several can run at once.
#
# Options, from the environment:
#   PLATFORM_ROOT=DIR        the Debian 13 folder (required)
#   PLATFORM_BINDS=A:B       folders to show inside at the same path, such as a
#                            venv and its Python; the current folder always is
#   PLATFORM_PASS="A B"      variables to hand on to CMD
#   DESKTOP_SIZE=1280x800    screen size
#   DESKTOP_KEEP=1           keep the scratch folder and its logs
#
# CMD keeps its directory and standard streams, and also gets:
#   DESKTOP_DIR              the scratch folder (logs are in log/)
#   DESKTOP_NOTIFY_LOG       every call and signal on the notification interface
#   shot FILE.png            a screenshot
#   click X Y [BUTTON]       a real click
#   xdo ARG...               xdotool on the screen, as in `xdo key Escape`
set -u
die() { echo "${0##*/}: $*" >&2; exit 125; }
(($#)) || die "usage: ${0##*/} CMD [ARG...]"

if (($$ != 1)); then
  [[ -x ${PLATFORM_ROOT:-}/usr/bin/Xvfb ]] || die "set PLATFORM_ROOT to a folder made by make-root.sh"
  dir=$(mktemp -d /tmp/desktop.XXXXXX) || die "cannot make a scratch folder"
  cleanup() {
    local status=$? pid
    for pid in $(jobs -pr); do kill -KILL "$pid"; wait "$pid"; sleep 0.5; done 2>/dev/null
    if [[ -n ${DESKTOP_KEEP:-} ]]; then echo "${0##*/}: kept $dir" >&2; else rm -rf -- "$dir"; fi
    exit "$status"
  }
  trap cleanup EXIT
  trap 'exit 129' HUP; trap 'exit 130' INT; trap 'exit 143' TERM
  passed=()
  for name in ${PLATFORM_PASS:-} ${!DESKTOP_@} ${!WINE_@}; do
    [[ -v $name ]] && passed+=("$name=${!name}")
  done
  script=$(realpath "$0")
  env -i "${passed[@]}" PATH=/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 DESKTOP_DIR="$dir" \
    unshare --net --mount --ipc --uts --pid --kill-child bash -ec '
      root=$1; IFS=: read -ra folders <<<"$2"; shift 2
      mount --bind "$root" "$root" # PowerShell needs / to be a mount point.
      for each in tmp run; do mount -t tmpfs tmpfs "$root/$each"; done
      hostname localhost
      mount -t proc proc "$root/proc"
      mount -t tmpfs tmpfs "$root/dev"
      for each in null zero full random urandom tty; do cp -a "/dev/$each" "$root/dev/"; done
      mkdir -m 1777 "$root/dev/shm" "$root/dev/pts" "$root/tmp/.X11-unix"
      mount -t devpts -o newinstance,ptmxmode=666 devpts "$root/dev/pts"
      ln -s pts/ptmx "$root/dev/ptmx"; ln -s /proc/self/fd "$root/dev/fd"
      for each in "${folders[@]}"; do
        [[ -z $each ]] || { mkdir -p "$root$each"; mount --bind "$each" "$root$each"; }
      done
      exec chroot "$root" env -C "$PWD" bash "$@"' - "$(realpath "$PLATFORM_ROOT")" \
    "$dir:${script%/*}:$PWD:${WINE_PREFIX:-}:${PLATFORM_BINDS:-}" "$script" "$@" <&0 &
  wait "$!"
  exit
fi

dir=$DESKTOP_DIR size=${DESKTOP_SIZE:-1280x800}
start() { "${@:2}" </dev/null >"$dir/log/$1" 2>&1 & } # NAME PROGRAM [ARG...]
await() { # NAME TEST [ARG...]: wait until TEST passes, while the newest job lives
  local pid=$! deadline=$((SECONDS + 120))
  until "${@:2}" >/dev/null 2>&1; do
    if ! kill -0 "$pid" 2>/dev/null || ((SECONDS > deadline)); then
      tail -n 20 "$dir/log/$1" >&2
      die "$1 did not start"
    fi
    sleep 0.1
  done
}
wanted() { [[ " ${DESKTOP_WITHOUT:-} " != *" $1 "* ]]; }
owned() {
  dbus-send --session --print-reply --dest=org.freedesktop.DBus / \
    org.freedesktop.DBus.GetNameOwner "string:$1"
}
tool() { printf '#!/bin/bash\n%s\n' "$2" >"$dir/bin/$1"; chmod +x "$dir/bin/$1"; }
buses() { # A session bus that starts services on demand, and an empty system bus.
  export DBUS_SESSION_BUS_ADDRESS=unix:path=$dir/run/bus DBUS_SYSTEM_BUS_ADDRESS=unix:path=$dir/run/system
  export DESKTOP_NOTIFY_LOG=$dir/log/notifications
  echo "<busconfig><listen>$DBUS_SYSTEM_BUS_ADDRESS</listen><policy context='default'>
    <allow send_destination='*'/><allow receive_sender='*'/><allow own='*'/></policy></busconfig>" >"$dir/system.conf"
  start system-bus dbus-daemon --nofork --config-file="$dir/system.conf"
  await system-bus test -S "$dir/run/system"
  for each in fr.emersion.mako org.freedesktop.secrets; do # These start only when asked for.
    mount --bind /dev/null "/usr/share/dbus-1/services/$each.service" 2>/dev/null
  done
  start dbus dbus-daemon --nofork --session --address="$DBUS_SESSION_BUS_ADDRESS"
  await dbus owned org.freedesktop.DBus
  start notifications dbus-monitor --session "interface='org.freedesktop.Notifications'"
}
keyring() { # Unlocked and empty, unless it is left out.
  if wanted keyring; then
    printf scratch | gnome-keyring-daemon --foreground --unlock --components=secrets >"$dir/log/keyring" 2>&1 &
    await keyring owned org.freedesktop.secrets
  fi
}
finish() { env --default-signal=INT,QUIT -- "$@" <&0 & wait "$!"; exit; }

ip link set lo up
export HOME=$dir/home USER=root XDG_RUNTIME_DIR=$dir/run PATH=$dir/bin:$PATH NO_AT_BRIDGE=1 GTK_A11Y=none
mkdir -p "$dir/log" "$dir/bin" "$HOME/.config"
mkdir -m 700 "$XDG_RUNTIME_DIR"
screen=:9 # Its sockets are private to these namespaces.
start xvfb Xvfb $screen -nolisten tcp -noreset -screen 0 "${size}x24"
await xvfb test -S /tmp/.X11-unix/X9
tool xdo "DISPLAY=$screen exec xdotool \"\$@\""
tool click 'xdo mousemove $(($1 - 2)) $2 sleep 0.2 mousemove $1 $2 sleep 0.3 click ${3:-1}'
tool shot "DISPLAY=$screen exec scrot --overwrite \"\$1\""
