#!/usr/bin/env bash
# Has espgrade 1.0.0 write the courses that released_1_0_test.cpp holds later versions to.
#
# usage: write.sh ESPGRADE cpu|cuda|opencl FOLDER
#
#   cpu      A task of the course's own. The ranking is open, and a bundle is out.
#   cuda     Coulomb, on a GPU. The ranking is frozen, and nobody is as fast as the yardstick.
#   opencl   Coulomb, on the processor, so that all points are provisional.
set -euo pipefail
espgrade=$(realpath "$1") track=$2
samples=$(realpath "$(dirname "$0")/../../../submissions")
mkdir -p "$3"
kept=$(realpath "$3")
work=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill $server; rm -rf "$work"' EXIT
cd "$work"
run() { "$espgrade" "$@"; }

# solution FOLDER SLOWNESS: a right solution with a slowness from 1 to 9, or a wrong one for 0.
# On the CPU track, a third argument is a statement that starts the function.
solution() {
    mkdir -p "$1"
    local mark="int of_${1//[^a-z0-9]/_};"
    case $track in
    cpu) cat >"$1/kernel.cpp" <<TEXT ;;
#include <time.h>
#include <unistd.h>
$mark
void scaledSum(float scale, const float* x, float* y, int n) {
    ${3:-}
    usleep(n > 100000 ? 3000 * $2 : 0);
    for (int i = 0; i < n; ++i) y[i] += $2 ? scale * x[i] : 0;
}
TEXT
    cuda) cat >"$1/kernel.cu" <<TEXT ;;
$mark
__global__ void sum(const sAtom* atoms, int n, float gs, int size, float* grid) {
    for (int i = blockIdx.x * 64 + threadIdx.x; i < size * size * size; i += gridDim.x * 64) {
        float total = 0;
        for (int a = 0; a < n; ++a) {
            const float x = i % size * gs - atoms[a].x, y = i / size % size * gs - atoms[a].y,
                        z = i / size / size * gs - atoms[a].z;
            total += atoms[a].w * rsqrtf(x * x + y * y + z * z);
        }
        grid[i] = $2 ? total : 1;
    }
}
void coulomb(const sAtom* atoms, int n, float gs, int size, float* grid) {
    sum<<<2048 / ($2 + 1), 64>>>(atoms, n, gs, size, grid);
}
TEXT
    opencl)
        cp "$samples/opencl/$( (($2)) && echo one-point-an-item || echo swapped-axes)"/* "$1"
        echo "$mark" >>"$1/host.cpp"
        ;;
    esac
}

grade() {
    run grade class "$@"
    rm -r class
}

# The number of the latest decision that has these words.
decision() { run decisions | sed -n "s/^decision \([0-9]*\).*$1.*/\1/p" | tail -1; }

start_server() {
    "$espgrade" serve --port 0 2>serve.log &
    server=$!
    until grep -q Serving serve.log; do sleep 0.1; done
    export ESPGRADE_SERVER=$(sed -n 's/^Serving .* at //p' serve.log)
}

stop_server() {
    kill $server
    wait $server
    server=
}

case $track in
cpu)
    run task new task
    rm -r task/samples task/yardstick.cu
    sed -i -e '/^\[cuda\]/,/^$/d' -e 's/2_097_152/262_144/' task/task.toml
    echo 'inline double scaled(double scale, double x) { return scale * x; }' >task/rule.cpp
    sed -i -e '1a #include "rule.cpp"' \
        -e 's/double{problem.scale} \* problem.x\[i\]/scaled(problem.scale, problem.x[i])/' task/task.cpp
    run init . --task task --track cpu
    sed -i 's/^# full_speed = 2500/full_speed = 0.027/' course.toml
    ;;
cuda)
    run init .
    sed -i 's/^zero_share = 0.5/zero_share = 0.01/' course.toml
    echo 'checked = [{ name = "small", atoms = 5, size = 9, spacing = 0.7 }]' >>course.toml
    echo 'timed = [{ name = "timed", atoms = 1000, size = 64, spacing = 0.5 }]' >>course.toml
    ;;
opencl)
    run init . --track opencl
    echo 'checked = [{ name = "small", atoms = 5, size = 9, spacing = 0.7 }]' >>course.toml
    ;;
esac
sed -i -e 's/^time_zone = "UTC"/time_zone = "Europe\/Prague"/' -e 's/^# deadline = 2027-0[34]/deadline = 2026-03/' \
    -e 's/^extra_seconds = 30/extra_seconds = 0/' -e 's/^drift = [0-9.]*/drift = 1000/' \
    -e 's/^processes = 3/processes = 2/' -e 's/^calls = 5/calls = 2/' \
    -e 's/^sanitizer = "fail"/sanitizer = "off"/' -e 's/^points_per_day = 2/points_per_day = 0.01/' \
    -e 's/^steady = 0.0005/steady = 0/' course.toml

# The first hand-in is stored under a name, before any roster.
solution 'class/Alena Novakova' 5
grade --submitted-at 2026-03-01
cat >roster.csv <<'CSV'
id,login,name,email,nickname,completion,seminar,team
001,alena,Alena Nováková,alena@example.edu,Ala,exam,Monday,Owls
002,bohumil,Bohumil Dvořák,bohumil@example.edu,,exam,Monday,Owls
003,cyril,Cyril Král,cyril@example.edu,,colloquium,Friday,Bats
004,dana,Dana Malá,dana@example.edu,,exam,Friday,Bats
005,emil,Emil Horák,emil@example.edu,,exam,Monday,
006,filip,Filip Tichý,filip@example.edu,,colloquium,Friday,
007,gita,Gita Veselá,gita@example.edu,,exam,Monday,
008,hana,Hana Černá,hana@example.edu,,exam,Friday,
009,hana2,Hana Cerna,cerna@example.edu,,exam,Friday,
CSV
run roster roster.csv
printf 'id,team\n007,Bats\n' >wrong.csv
run roster wrong.csv
run withdraw "$(decision wrong.csv)" --reason 'the wrong list'

solution class/003 3
solution class/005 0
solution class/007 1
solution class/009 4
solution class/anon_qw7rt 2
# Its fault comes only when a later command times it again.
sound_until=$(($(date +%s) + 40))
solution class/006 6 "if (n > 100000 && time(0) > $sound_until) abort();"
grade --submitted-at 2026-03-23
run publish site

printf 'id,team\n004,\n' >moved.csv
run roster moved.csv
run merge anon_qw7rt 002 --reason 'anonymous marking'
run merge 009 008 --reason 'one person'
run merge 005 006 --reason 'one person'
run withdraw "$(decision 'same person as 006')" --reason 'two people'
[[ $track != cpu ]] || sleep $((sound_until + 1 - $(date +%s)))
solution mail 6
run grade mail --student 004 --submitted-at '2026-03-25 10:00' --reason 'came by mail'
run grade --submission 1 --submitted-at '2026-03-02 10:00' --reason 'the true time'
run extend 003 working 2026-03-25 --reason illness
run override 002 efficient 20 --reason appeal
run exclude 007 --reason 'a guest'
run void "$(run leaderboard --format csv | awk -F, 'NR == 1 { for (i = 1; i <= NF; ++i) if ($i == "submission") at = i }
    $1 == "005" { print $at }')" --reason 'wrong file'
run waive 2 memcheck --reason harmless
run note 003 'Explained the kernel in person.'
run comment 003 'Your loop is neat.'
run drop 001 --reason 'left in March'
run regrade 003 --apply
printf 'id,points\n002,45\n004,30\n009,41\n' >exam.csv
run exam exam.csv
[[ $track != cpu ]] || run bench --course . >/dev/null

run token --all --output tokens.csv
run token --staff teacher >"$kept/staff-token.txt"
run token 006 --revoke
token() { awk -F, -v student="$1" '$1 == student { print $4 }' tokens.csv; }
suffix=$(case $track in cpu) echo cpp ;; cuda) echo cu ;; opencl) echo cl ;; esac)
solution live/wrong 0
solution live/right 7
# A tie with 006 has that one timed again.
[[ $track != cpu ]] || solution live/right 6
start_server
run submit "live/wrong/kernel.$suffix" --token "$(token 005)" || (($? == 1))
run submit "live/right/kernel.$suffix" --token "$(token 005)"
run check "live/wrong/kernel.$suffix" --remote --token "$(token 008)" || (($? == 1))
[[ $track != cpu ]] || curl -sS "$ESPGRADE_SERVER/login?token=$(token 005)"
stop_server
run grade

# pack_for STUDENT SLOWNESS: stores a hand-in, which stays unjudged as there is no cluster, and has
# it judged as a bundle.
pack_for() {
    solution "class/$1" "$2"
    PATH=/nonexistent "$espgrade" grade class --slurm --submitted-at 2026-03-30 || (($? == 3))
    rm -r class
    run pack --output job.json
    run work job.json --output result.json
}
if [[ $track == cuda ]]; then
    # The host's clock cannot rank calls as short as these.
    solution class/008 8
    sed -i 's/^keeper = true/keeper = false/' course.toml
    grade --submitted-at 2026-03-30 || (($? == 3))
    sed -i 's/^keeper = false/keeper = true/' course.toml
fi
if [[ $track != opencl ]]; then
    pack_for 003 8
    run import result.json
    run grade
    run freeze --reason 'end of term'
fi
if [[ $track == cuda ]]; then
    # This entry is placed against the frozen field.
    solution class/004 3
    grade --submitted-at 2026-04-01
    run regrade 004 --apply
elif [[ $track == cpu ]]; then
    run withdraw "$(decision 'ranking is final')" --reason 'one more hand-in'
    pack_for 004 2
    cp -r job.json result.json task "$kept"
fi

run publish site
run leaderboard --format json >"$kept/leaderboard.json"
run export --format json >"$kept/export.json"
run decisions >"$kept/decisions.txt"
# Judging waits while course.toml is broken, so that nothing changes any more.
cp course.toml "$kept"
start_server
echo '= broken' >>course.toml
for student in 002 005 008; do
    run status --json --token "$(token $student)" >"$kept/status-$student.json"
done
run status 1 --json --token "$(token 005)" >"$kept/receipt-1.json" || (($? == 1))
[[ $track != cpu ]] ||
    curl -sS -H "Authorization: Bearer $(token 002)" -F file=@live/right/kernel.cpp "$ESPGRADE_SERVER/api/trials"
stop_server
cp "$kept/course.toml" .
cp espgrade.db addresses.csv tokens.csv site/ranking.json "$kept"
if [[ $track == cpu ]]; then
    run import result.json
    run leaderboard --format json >"$kept/leaderboard-after-import.json"
    run starter kit
    mkdir "$kept/kit"
    cp -r kit/course.toml kit/task "$kept/kit"
    run manual >"$kept/manual.1"
fi
