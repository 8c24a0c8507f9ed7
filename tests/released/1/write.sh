#!/usr/bin/env bash
# Has espgrade 0.1.0 write the files that released_test.cpp holds later versions to.
#
# usage: write.sh ESPGRADE cpu|cuda FOLDER      The cuda track needs a GPU.
set -euo pipefail
espgrade=$(realpath "$1") track=$2
samples=$(realpath "$(dirname "$0")/../../../submissions")
mkdir -p "$3"
kept=$(realpath "$3")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
run() { "$espgrade" "$@"; }

# hand_in STUDENT SPEED: a right solution that is fast, middling or slow, or a wrong one.
hand_in() {
    mkdir -p class
    if [[ $track == cuda ]]; then
        local -A sample=([fast]=tuned-shared-distances [second]=tuned-shared-tiles
            [middling]=register-spills [slow]=one-point-a-thread [wrong]=swapped-axes
            [stray]=reads-past-atoms)
        { echo "int of_$1;" && cat "$samples/cuda/${sample[$2]}.cu"; } >"class/$1.cu"
        return
    fi
    local -A start=([fast]='usleep(20000);' [second]='usleep(24000);' [middling]='usleep(32000);'
        [slow]='usleep(60000);' [wrong]='grid[0] = 9;' [stray]='usleep(28000); grid[-1] = 0;')
    # It prints an atom of each call, which shows the seeds in what is stored.
    printf '#include <unistd.h>\nint of_%s;\n' "$1" >"class/$1.cpp"
    sed -e 1,3d -e "4a ${start[$2]} printf(\"%a \", atoms[0].x);" "$samples/cpu/one-core.cpp" \
        >>"class/$1.cpp"
}

grade() {
    run grade class "$@"
    rm -r class
}

run init . --track "$track"
cp course.toml "$kept/template.toml"
printf 'ATOM 1 NA NA 1 0.1 0.2 0.3 1.0 1.5\nATOM 2 CL CL 2 2.4 0.2 1.3 -1.0 1.8\n' >salt.pqr
sed -i -e 's/^time_zone = "UTC"/time_zone = "Europe\/Prague"/' \
    -e 's/^# deadline = 2027/deadline = 2026/' \
    -e 's/^molecules = \[\]/molecules = ["salt.pqr"]/' \
    -e 's/^extra_seconds = 30/extra_seconds = 2/' course.toml
if [[ $track == cpu ]]; then
    sed -i -e 's/^# full_speed = 2500/full_speed = 0.04/' -e 's/^drift = 0.3/drift = 1000/' \
        -e 's/^calls = 5/calls = 2/' course.toml
    cat >>course.toml <<'TOML'
timed = [{ name = "timed", atoms = 256, size = 16, spacing = 0.5 }]
checked = [{ name = "small", atoms = 5, size = 9, spacing = 0.7, charges = "negative" }]
TOML
fi

# The first hand-in is stored under a name, before any roster.
hand_in Novakova slow
mv class/Novakova.* "class/Alena Novakova.$([[ $track == cpu ]] && echo cpp || echo cu)"
[[ $track == cpu ]] || run grade class --emulate --submitted-at 2026-03-01
grade --submitted-at 2026-03-01
cat >roster.csv <<'CSV'
id,name,email,nickname,completion
001,Alena Nováková,alena@example.edu,Ala,exam
002,Bohumil Dvořák,bohumil@example.edu,,exam
003,Cyril Král,cyril@example.edu,,colloquium
004,Dana Malá,dana@example.edu,,exam
005,Emil Horák,emil@example.edu,,exam
006,Filip Tichý,filip@example.edu,,colloquium
007,Gita Veselá,gita@example.edu,,exam
008,Hana Černá,hana@example.edu,,exam
CSV
run roster roster.csv

hand_in 002 middling
hand_in 003 second
hand_in 004 wrong
hand_in 005 stray
hand_in 007 fast
mkdir class/008
touch class/008/notes.txt
grade --submitted-at 2026-03-23
run publish site

hand_in 001 fast
suffix=$(basename class/001.*)
mv "class/$suffix" "class/novakovaalena_91_501_kernel.${suffix#*.}"
grade --round efficient
hand_in 004 second
run grade class --submitted-at 2026-04-30
grade --submitted-at 2026-04-20 --correct-times

run extend 003 working 2026-03-25 --reason illness
run override 002 efficient 20 --reason appeal
run exclude 004 --reason 'copied kernel'
run withdraw 3 --reason 'it was her own'
run exclude 007 --reason 'a guest'
run void 4 --reason 'wrong file'
run waive 5 memcheck --reason harmless
run pack --output nothing.json
run bench --course . --json >"$kept/bench.json"
printf 'id,points\n001,45\n002,10\n004,30\n005,50\n' >exam.csv
run exam exam.csv
sleep 1
printf 'id,points\n002,25.5\n' >resit.csv
run exam resit.csv

# pack_for STUDENT SPEED: stores a hand-in, which stays unjudged as there is no cluster, and has it
# judged as a bundle.
pack_for() {
    hand_in "$1" "$2"
    PATH=/nonexistent "$espgrade" grade class --slurm --submitted-at 2026-04-01 || (($? == 3))
    rm -r class
    run pack --output job.json
    run work job.json --output result.json
}
pack_for 008 slow
run import result.json
run grade
run freeze --reason 'end of term'
if [[ $track == cpu ]]; then
    run withdraw 8 --reason 'one more hand-in'
    pack_for 006 middling
    cp job.json result.json "$kept"
fi

run publish site
run leaderboard --format json >"$kept/leaderboard.json"
run export --format json >"$kept/export.json"
run export --format gradescope --student 001 >"$kept/gradescope.json"
cp course.toml salt.pqr espgrade.db addresses.csv site/ranking.json "$kept"
if [[ $track == cpu ]]; then
    run import result.json
    run leaderboard --format json >"$kept/leaderboard-after-import.json"
    hand_in 009 fast
    run check class/009.cpp --json >"$kept/check.json"
    run manual >"$kept/manual.1"
fi
