#!/usr/bin/env bash
# Installs a fresh clone in each of the three ways, moves the clone away, and then checks, grades,
# serves and publishes as an ordinary user. Needs root and jq. It installs the .deb, and removes it again.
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
cp -r clone/tests/released/1/cuda released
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
        env -i -C "$home" PATH="$prefix/bin:/usr/bin:/bin" sh -e <<'TEXT'
espgrade --version
espgrade check ../kernel.cu
espgrade task new own-task

# use_course NAME TASK CLASS RIGHT_FILE
use_course() {
    espgrade init "$1" --task "$2" --track cpu
    sed -i 's/^drift = 0.3/drift = 10/' "$1/course.toml"
    espgrade check --course "$1" "$4"
    espgrade grade --course "$1" "$3"
    token=$(espgrade token --course "$1" live | head -n 1)
    espgrade serve --course "$1" --port 0 >serving 2>&1 &
    trap "kill $!" EXIT
    timeout 60 sh -c 'until grep -q http:// serving; do sleep 0.1; done'
    espgrade submit "$4" --server "$(grep -o 'http://[0-9.:]*' serving)" --token "$token"
    trap - EXIT
    kill $!
    wait $!
    espgrade grade --course "$1"
    espgrade publish --course "$1" "$1-site"
    grep -q '"rank": 1' "$1-site/ranking.json"
}
use_course coulomb coulomb ../class ../class/openmp.cpp
use_course own own-task own-task/samples/right.cpp own-task/samples/right.cpp

# A course of the first release opens, and keeps its points.
cp -r ../released released
chmod -R u+w released
espgrade leaderboard --course released --format json >now.json
totals='[.rows[] | [.student, .rank, .total]]'
test "$(jq -c "$totals" now.json)" = "$(jq -c "$totals" released/leaderboard.json)"
TEXT
done
echo "All three work."
