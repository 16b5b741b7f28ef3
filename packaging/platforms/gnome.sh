#!/usr/bin/env bash
# gnome.sh CMD [ARG...]
#
# Runs CMD in a private GNOME Shell on Wayland (nested in Xvfb, no Xwayland),
# with the AppIndicator extension, as on Ubuntu. Exits with CMD's status (125 if
# the desktop did not come up). See session.sh for the options. Dark mode:
#   gsettings set org.gnome.desktop.interface color-scheme prefer-dark
#
#   DESKTOP_WITHOUT="..."    parts to leave out: tray (as on Fedora and Debian) keyring
source "$(dirname "$0")/session.sh"

export XDG_SESSION_TYPE=wayland XDG_CURRENT_DESKTOP=GNOME WAYLAND_DISPLAY=wayland-0
buses
keyring
gsettings set org.gnome.desktop.interface enable-animations false
gsettings set org.gnome.desktop.interface enable-hot-corners false
gsettings set org.gnome.desktop.session idle-delay 0
gsettings set org.gnome.shell welcome-dialog-last-shown-version "'999'"
wanted tray && gsettings set org.gnome.shell enabled-extensions "['ubuntu-appindicators@ubuntu.com']"
mkdir -p "$HOME/.local/share/gnome-shell"; touch "$HOME/.local/share/gnome-shell/lock-warning-shown"
start shell env -u WAYLAND_DISPLAY DISPLAY=$screen MUTTER_DEBUG_DUMMY_MODE_SPECS="$size" \
  gnome-shell --nested --wayland --no-x11 --wayland-display wayland-0
await shell grep -q 'GNOME Shell started' "$dir/log/shell"
wanted tray && await shell owned org.kde.StatusNotifierWatcher
xdo search --name '^gnome-shell$' windowfocus 2>/dev/null
gdbus call --session -d org.gnome.Shell -o /org/gnome/Shell \
  -m org.freedesktop.DBus.Properties.Set org.gnome.Shell OverviewActive '<false>' >/dev/null
sleep 1; click $((${size%x*} / 2 + 233)) 58 # Closes the banner about running as root.
xdo mousemove 5 300
finish "$@"
