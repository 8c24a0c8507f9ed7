#!/usr/bin/env python3
"""Measures the figures in docs/performance.md. Needs nothing but Python and a built espgrade."""

import argparse
import json
import re
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

SAMPLES = sorted((Path(__file__).resolve().parent.parent / "submissions/cuda").glob("*.cu"))
Row = dict[str, Any]


class Course:
    """A new course in a folder of its own."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.program: Path = options.espgrade.resolve()
        self.folder = Path(tempfile.mkdtemp(dir=options.scratch))
        self.run("init", ".")
        (self.folder / "class").mkdir()

    def run(self, *arguments: str) -> tuple[float, str]:
        """Gives the seconds that espgrade took, and its output."""
        start = time.monotonic()
        done = subprocess.run(
            [str(self.program), *arguments], cwd=self.folder, capture_output=True, text=True
        )
        if done.returncode > 1:
            raise SystemExit(f"espgrade {' '.join(arguments)}:\n{done.stderr}")
        return time.monotonic() - start, done.stdout

    def hand_in(self, student: str, source: str) -> None:
        (self.folder / "class" / f"{student}.cu").write_text(source)

    def ranked(self) -> dict[str, Row]:
        rows = json.loads(self.run("leaderboard", "--format", "json")[1])["rows"]
        return {row["student"]: row for row in rows if row["rank"] is not None}


def ranks_of(rows: dict[str, Row]) -> dict[str, int]:
    return {student: row["rank"] for student, row in rows.items()}


def sample_text(name: str) -> str:
    return next(path for path in SAMPLES if path.stem == name).read_text()


def measure_check(options: argparse.Namespace) -> None:
    """The time of `check` on each sample."""
    course = Course(options)
    seconds = {
        path.stem: course.run("check", str(path))[0]
        for path in SAMPLES[:: options.every]
        if path.stem != "endless-loop"
    }
    print(f"check: median {statistics.median(seconds.values()):.1f} s;", end=" ")
    print(", ".join(f"{name} {value:.1f}" for name, value in seconds.items()))


def measure_ties(options: argparse.Namespace) -> None:
    """Ten copies of a kernel, and one that also computes a map of 2% of the atoms."""
    course = Course(options)
    source = sample_text("tuned-shared-tiles")
    for copy in range(10):
        course.hand_in(f"copy-{copy}", source)
    course.hand_in(
        "more-work",
        re.sub(r"\bvoid coulomb\(", "static void once(", source)
        + "void coulomb(const sAtom* atoms, int n, float gs, int size, float* grid) {\n"
        "    if (n >= 50) once(atoms, n / 50, gs, size, grid);\n"
        "    cudaMemsetAsync(grid, 0, sizeof(float) * size * size * size);\n"
        "    once(atoms, n, gs, size, grid);\n}\n",
    )
    course.run("grade", "class")
    for student, row in course.ranked().items():
        print(f"{student}: rank {row['rank']}, {row['measured_gevals_per_second']:.1f} Gevals/s")


def measure_repeats(options: argparse.Namespace) -> None:
    """Five gradings of the samples that get a rank, each in a new course."""
    gradings = []
    for _ in range(5):
        course = Course(options)
        for path in SAMPLES:
            if "// verdict: accepted" in path.read_text():
                shutil.copy(path, course.folder / "class")
        course.run("grade", "class")
        gradings.append(course.ranked())
    print("same ranks:", all(ranks_of(rows) == ranks_of(gradings[0]) for rows in gradings))
    for student in gradings[0]:
        speeds = [rows[student]["measured_gevals_per_second"] for rows in gradings]
        print(
            f"{student}: {statistics.median(speeds):.1f} Gevals/s, range "
            f"{100 * (max(speeds) / min(speeds) - 1):.2f}%, "
            f"ranks {[rows[student]['rank'] for rows in gradings]}"
        )


def measure_class(options: argparse.Namespace) -> None:
    """A class of distinct files in the samples' mix."""
    ranks = []
    for jobs in [[], ["--jobs", "1"]] if options.serial else [[]]:
        course = Course(options)
        for student in range(options.students):
            path = SAMPLES[student % len(SAMPLES)]
            course.hand_in(f"{path.stem}-{student}", f"{path.read_text()}int own{student}[{student + 1}];\n")
        print(f"grade {' '.join(jobs)}: {course.run('grade', 'class', *jobs)[0]:.0f} s;", end=" ")
        print(f"again: {course.run('grade', 'class')[0]:.2f} s", flush=True)
        ranks.append(ranks_of(course.ranked()))
    print(f"largest process: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10} MiB")
    print(f"same ranks: {ranks[0] == ranks[1]}" if options.serial else json.dumps(ranks[0]))


def main() -> None:
    measures: dict[str, Callable[[argparse.Namespace], None]] = {
        "check": measure_check,
        "ties": measure_ties,
        "repeats": measure_repeats,
        "class": measure_class,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=measures)
    parser.add_argument("--espgrade", type=Path, default=Path("build/espgrade"))
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--serial", action="store_true", help="class: also grade with --jobs 1")
    parser.add_argument("--every", type=int, default=1, help="check: take every Nth sample")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as options.scratch:
        measures[options.what](options)


if __name__ == "__main__":
    main()
