#!/usr/bin/env bash
# sway.sh CMD [ARG...]
#
# Runs CMD in a private Wayland desktop: sway, waybar's tray and mako, with no
# Xwayland. Exits with CMD's status (125 if the desktop did not come up). See
# session.sh for the options. `swaymsg -t get_tree` and `makoctl` work inside.
#
#   DESKTOP_WITHOUT="..."    parts to leave out: tray notifications keyring
source "$(dirname "$0")/session.sh"

export XDG_SESSION_TYPE=wayland XDG_CURRENT_DESKTOP=sway SWAYSOCK=$dir/run/sway
buses
keyring
printf '%s\n' 'xwayland disable' "output * mode $size" >"$dir/sway.conf"
start sway env DISPLAY=$screen WLR_BACKENDS=x11 WLR_RENDERER=pixman sway -c "$dir/sway.conf"
await sway swaymsg -t get_version
export WAYLAND_DISPLAY=wayland-1
dbus-update-activation-environment WAYLAND_DISPLAY
if wanted tray; then
  echo '{"position": "bottom", "height": 32, "modules-right": ["tray"]}' >"$dir/waybar.json"
  start waybar waybar -c "$dir/waybar.json"
  await waybar owned org.kde.StatusNotifierWatcher
fi
if wanted notifications; then
  start mako mako
  await mako owned org.freedesktop.Notifications
fi
finish "$@"
