#!/usr/bin/env bash
# Installs a fresh clone in each of the three ways, moves the clone away, and then checks, grades and
# publishes as an ordinary user. Needs root. It installs the .deb, and removes it again.
set -euo pipefail
repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
if dpkg-query -W espgrade &>/dev/null; then
    echo "The espgrade package is installed, and this test would remove it." >&2
    exit 2
fi
work=$(mktemp -d)
trap 'dpkg --purge espgrade &>/dev/null; rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"

git clone --quiet "file://$repository" clone
clone/run build >/dev/null
cmake --install clone/build --prefix "$work/cmake" >/dev/null
clone/run package >/dev/null
mkdir unpacked class
tar -xf clone/build-portable/packages/*.tar.gz -C unpacked --strip-components 1
dpkg --install clone/build-portable/packages/*.deb
cp clone/submissions/cpu/{openmp,physical-units}.cpp class
cp clone/submissions/cuda/one-point-a-thread.cu kernel.cu
mv clone moved-away
chmod 700 moved-away

if { find cmake unpacked -type f; dpkg --listfiles espgrade; } | grep -E '\.(cu|cuh|cpp|hpp)$' ||
    grep -rlE 'mixed_roots::Launch launch|// verdict:' cmake unpacked /usr/bin/espgrade; then
    echo "Source was installed." >&2
    exit 1
fi

for prefix in "$work/cmake" "$work/unpacked" /usr; do
    echo "== $prefix"
    test -s "$prefix/share/man/man1/espgrade.1"
    test -s "$prefix/share/doc/espgrade/notices/libfmt-dev"
    home=$(mktemp -d -p "$work")
    chown nobody "$home"
    setpriv --reuid nobody --regid nogroup --clear-groups \
        env -i -C "$home" PATH="$prefix/bin:/usr/bin:/bin" sh -e <<'TEXT'
espgrade --version
espgrade check ../kernel.cu
espgrade init course --track cpu
sed -i 's/^drift = 0.3/drift = 10/' course/course.toml
espgrade grade --course course ../class
espgrade publish --course course site
grep -q '"rank": 1' site/ranking.json
TEXT
done
echo "All three work."
