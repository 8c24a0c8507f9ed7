#!/usr/bin/env bash
# Installs a fresh clone in each of the three ways, moves the clone away, and then checks, grades,
# serves and publishes as an ordinary user. Needs root and jq. It installs the .deb, and removes it again.
# If ESPGRADE_PYTHON names an interpreter with Numba, it checks a solution in Python too.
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
cp clone/submissions/python/numba-one-point-a-thread.py kernel.py
cp -r clone/tests/released released
# A solution's longest comment stands for its source. OpenCL's references have to be there.
find clone/submissions clone/reference/*/{yardstick.cu,yardstick.cpp,samples,references} \
    clone/reference/coulomb/{kernels,multilevel} -type f -not -path '*/opencl/*' -not -name '*.cl' \
    -exec awk '/^\/\// && length > length(longest) { longest = $0 } END { print longest }' {} \; 2>/dev/null |
    grep '.\{40\}' >solution-lines || test -s solution-lines
mv clone moved-away
chmod 700 moved-away

if { find cmake unpacked -type f; dpkg --listfiles espgrade; } | grep -E '\.(cu|cuh|cpp|hpp)$' ||
    grep -rlF -f solution-lines cmake unpacked /usr/bin/espgrade; then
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
        env -i -C "$home" PATH="$prefix/bin:/usr/bin:/bin" ESPGRADE_PYTHON="${ESPGRADE_PYTHON:-}" sh -e <<'TEXT'
espgrade --version
espgrade check ../kernel.cu
espgrade task new own-task

# A course of two assignments: the Coulomb map, and a task of the instructor's own.
espgrade init course --assignment map --track cpu
espgrade assignment add own --course course --task own-task --track cpu
sed -i 's/^drift = 0.3/drift = 10/' course/assignments/*.toml
mkdir own-class
cp own-task/samples/right.cpp own-class/openmp.cpp
espgrade grade --course course --assignment map ../class
espgrade grade --course course --assignment own own-class

token=$(espgrade token --course course live)
espgrade serve --course course --port 0 >serving 2>&1 &
trap "kill $!" EXIT
timeout 60 sh -c 'until grep -q http:// serving; do sleep 0.1; done'
for assignment in map:../class/openmp.cpp own:own-class/openmp.cpp; do
    espgrade check --course course --assignment "${assignment%:*}" "${assignment#*:}"
    espgrade submit --assignment "${assignment%:*}" "${assignment#*:}" \
        --server "$(grep -o 'http://[0-9.:]*' serving)" --token "$token"
done
trap - EXIT
kill $!
wait $!
espgrade grade --course course
espgrade publish --course course site
jq -e '[.rows[] | select(.rank == 1) | .assignment] | unique == ["map", "own"]' site/ranking.json

[ -z "$ESPGRADE_PYTHON" ] || espgrade check ../kernel.py

# The courses of earlier releases open, and keep their points.
for version in 1 6; do
    cp -r "../released/$version/cuda" "released-$version"
    chmod -R u+w "released-$version"
    espgrade leaderboard --course "released-$version" --format json >now.json
    totals='[.rows[] | [.student, .rank, .total]]'
    test "$(jq -c "$totals" now.json)" = "$(jq -c "$totals" "released-$version/leaderboard.json")"
done
TEXT
done
echo "All three work."
