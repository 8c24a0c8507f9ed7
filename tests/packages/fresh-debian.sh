#!/usr/bin/env bash
# Runs the README's two commands on a fresh clone, in a minimal Debian root that has no CUDA and none
# of our libraries. Needs root and debootstrap.
#
# usage: fresh-debian.sh [SUITE [MIRROR]]
set -euo pipefail
repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"

debootstrap --variant=minbase "${1:-bookworm}" "$root" "${@:2}" >/dev/null
cp /etc/hosts "$root/etc"
git clone --quiet "file://$repository" "$root/espgrade"

# Not chroot, in which the kernel allows no user namespace, and so no bubblewrap.
unshare --mount --pid --fork --kill-child sh -es "$root" <<'TEXT'
mount --bind "$1" "$1"
cd "$1"
mount -t proc proc proc
mount --rbind /dev dev
mount --rbind /sys sys
pivot_root . mnt
umount --lazy /mnt
exec env -i -C /espgrade PATH=/usr/sbin:/usr/bin:/sbin:/bin sh -c './run demo && ./run test' </dev/null
TEXT
