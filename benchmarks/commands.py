#!/usr/bin/env python3
"""Times the commands that work on a course, on a small and a large one, for docs/performance.md.

The courses are on the CPU track, so that no GPU is needed. `copies` needs compare50 on PATH.
"""

import argparse
import shlex
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from live import course_of_labs, serving
from measure import Course, add_receipts, multiply_class

SETTINGS = """
track = "cpu"
deadline = 2001-01-01
timing.drift = 1
cases.timed = [{ name = "timed", atoms = 256, size = 32, spacing = 0.5 }]
parts = [
    { name = "working", kind = "correct", points = 25, deadline = 2999-01-01 },
    { name = "efficient", kind = "speed", points = 25 },
    { name = "bonus", kind = "contest", points = 20, deadline = 2999-01-01 },
    { name = "report", kind = "manual", points = 10 },
]
"""
# In this order, each finds what it needs. Submission 10001 is the first of the student s1.
COMMANDS = """
init new
assignment list
roster roster.csv
starter kit --assignment lab1
token --all --output tokens.csv
grade new-work --assignment lab1 --submitted-at mtime --dry-run
grade new-work --assignment lab1 --submitted-at mtime
grade
leaderboard
report s7
report s7 --assignment lab1 --source --diff
regrade physical-units --assignment lab1
mark s7 report 5 --assignment lab1
mark --file points.csv --part report --assignment lab1
extend s7 efficient 2999-01-01 --assignment lab1 --reason illness
override s7 working 10 --assignment lab1 --reason appeal
exclude s9 --assignment lab1 --reason copied
void 10001 --reason mistake
merge s3 s4 --reason same
drop s5 --reason left
note s7 Talked.
comment s7 Neat.
decisions
withdraw 1 --reason mistake
exam points.csv
export
export --format sources --output sources
pack --assignment lab1 --output job.json
publish site
copies --assignment lab1
freeze --assignment lab1 --force
assignment add last --track cpu
init next --from . --days-later 364
"""


def course_of_size(options: argparse.Namespace, students: int, assignments: int) -> Course:
    """Each student has five hand-ins and ten trials in each assignment."""
    course = course_of_labs(options, assignments, SETTINGS)
    with (course.folder / "course.toml").open("a") as settings:
        settings.write("exam.points = 50\n")
    database = course.folder / "espgrade.db"
    multiply_class(database, students, 5)
    add_receipts(database, 10)
    # As if each assignment's entrants had been timed together. Otherwise `grade` would time them all.
    with closing(sqlite3.connect(database)) as db, db:
        db.execute(
            """WITH latest AS (SELECT assignment, max(series.id) AS id FROM timings
                               JOIN series ON series = series.id WHERE result IS NULL GROUP BY assignment)
               UPDATE timings SET series = (SELECT latest.id FROM latest JOIN series USING (assignment)
                                            WHERE series.id = timings.series)"""
        )
    numbers = range(students)
    (course.folder / "roster.csv").write_text("id,name\n" + "".join(f"s{n},Student {n}\n" for n in numbers))
    (course.folder / "points.csv").write_text("id,points\n" + "".join(f"s{n},{n % 10}\n" for n in numbers[10:]))
    (course.folder / "new-work").mkdir()
    (course.folder / "new-work/s7.cpp").write_text("broken")
    return course


def time_commands(course: Course) -> None:
    token = course.run("token", "s7")[1].strip()
    with serving(course) as server:
        remote = f"--server http://127.0.0.1:{server.port} --token {token}"
        (course.folder / "broken.cpp").write_text("broken too")
        for command in ("status", "submit broken.cpp --assignment lab1"):
            print(f"{course.run(*shlex.split(f'{command} {remote}'))[0]:6.2f} s  {command}", flush=True)
    for command in COMMANDS.strip().splitlines():
        print(f"{course.run(*shlex.split(command))[0]:6.2f} s  {command}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--espgrade", type=Path, default=Path("build/espgrade"))
    parser.add_argument("--keep", type=Path, help="leave the courses and their logs in this folder")
    parser.set_defaults(set=[])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = options.keep or scratch
        for students, assignments in ((30, 1), (1000, 12)):
            print(f"== Students: {students}. Assignments: {assignments}.", flush=True)
            time_commands(course_of_size(options, students, assignments))


if __name__ == "__main__":
    main()
