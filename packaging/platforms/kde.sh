#!/usr/bin/env bash
# kde.sh CMD [ARG...]
#
# Runs CMD in a private KDE Plasma on Wayland (KWin nested in Xvfb, plasmashell,
# no Xwayland). Exits with CMD's status (125 if the desktop did not come up).
# See session.sh for the options. Dark mode: `plasma-apply-colorscheme BreezeDark`.
source "$(dirname "$0")/session.sh"

export XDG_SESSION_TYPE=wayland XDG_CURRENT_DESKTOP=KDE KDE_FULL_SESSION=true KDE_SESSION_VERSION=6 \
  XDG_MENU_PREFIX=plasma- WAYLAND_DISPLAY=wayland-0 QT_QUICK_BACKEND=software
buses
keyring
printf '[KDE]\nAnimationDurationFactor=0\n' >"$HOME/.config/kdeglobals"
start kwin env -u WAYLAND_DISPLAY KWIN_COMPOSE=Q kwin_wayland --x11-display $screen \
  --width "${size%x*}" --height "${size#*x}" --socket wayland-0 --no-lockscreen
await kwin owned org.kde.KWin
start kded kded6
await kded owned org.kde.StatusNotifierWatcher
start plasma plasmashell --no-respawn
await plasma owned org.freedesktop.Notifications
finish "$@"
