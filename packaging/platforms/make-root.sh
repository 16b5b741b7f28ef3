#!/usr/bin/env bash
# make-root.sh DIR PLATFORM...        PLATFORM is wine, sway, gnome or kde
#
# Makes DIR, for PLATFORM_ROOT: a Debian 13 folder with those platforms, from the
# mirror that this machine's apt uses. Run again, it adds to DIR. The machine's
# own packages are left alone. Needs root and Debian's mmdebstrap.
set -eu
root=$1; shift
packages=(xvfb xdotool scrot iproute2 fonts-dejavu-core tesseract-ocr)
desktop=(dbus-daemon dbus-bin libglib2.0-bin gnome-keyring foot libegl1 libgl1 libwayland-cursor0
  libwayland-egl1 libxkbcommon-x11-0 libxcb-{cursor0,icccm4,keysyms1,shape0} libsqlite3-0 libffi8)
for each; do
  case $each in
    wine) packages+=(wine wine64 fonts-liberation libx{composite1,cursor1,i6,randr2,render1,fixes3}) ;;
    sway) packages+=("${desktop[@]}" sway waybar mako-notifier) ;;
    gnome) packages+=("${desktop[@]}" gnome-shell{,-extension-appindicator} xdg-desktop-portal-{gnome,gtk}
      gnome-control-center fonts-cantarell) ;;
    kde) packages+=("${desktop[@]}" plasma-{workspace,desktop} kwin-wayland xdg-desktop-portal-kde breeze) ;;
    *) echo "make-root.sh: no platform $each" >&2; exit 2 ;;
  esac
done
if [[ ! -e $root/usr/bin/apt-get ]]; then
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)
  mmdebstrap --variant=apt --mode=root --dpkgopt=force-unsafe-io \
    --dpkgopt=path-exclude=/usr/share/{doc,man,locale,help}/\* trixie "$root" "$mirror"
  printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d" # Installing starts no service.
  chmod +x "$root/usr/sbin/policy-rc.d"
fi
cp /etc/hosts /etc/resolv.conf "$root/etc/"
DEBIAN_FRONTEND=noninteractive unshare --mount bash -ec '
  mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"
  chroot "$0" apt-get -q update
  chroot "$0" apt-get -qy install --no-install-recommends "$@"
  chroot "$0" apt-get clean' "$root" "${packages[@]}"
printf '127.0.0.1 localhost\n::1 localhost\n' >"$root/etc/hosts"
: >"$root/etc/resolv.conf"
