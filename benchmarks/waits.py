#!/usr/bin/env python3
"""Measures how long students and instructors wait on each task, for docs/performance.md."""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from measure import ROOT, SUBMISSIONS, TASK_SAMPLES, Course


def measure_checks(options: argparse.Namespace) -> None:
    """`check` of a right solution of each task: the first time, and the median of later times."""
    solutions = {
        "coulomb": ("coulomb", SUBMISSIONS / "cuda/one-point-a-thread.cu"),
        "coulomb-tuned": ("coulomb", SUBMISSIONS / "cuda/tuned-shared-tiles.cu"),
        "opencl": ("coulomb", SUBMISSIONS / "opencl/one-point-an-item/kernel.cl"),
    } | {
        task: (task, ROOT / "reference" / task / "samples" / f"{sample}.cu")
        for task, sample in TASK_SAMPLES.items()
    }
    for lab in sorted((ROOT / "reference/examples").iterdir()):
        right = [path for path in lab.glob("samples/**/*.cu") if "accepted" in path.read_text()]
        solutions[lab.name] = (str(lab), min(right))
    for solution in options.own:
        solutions[solution.stem] = (str(solution.resolve().parent.parent), solution.resolve())
    for name in options.task or solutions:
        task, solution = solutions[name]
        course = Course(options, "opencl" if name == "opencl" else "cuda", task)
        runs = [course.run("check", str(solution)) for _ in range(1 + options.repeats)]
        later = statistics.median(seconds for seconds, _ in runs[1:])
        verdicts = {output.split()[0] for _, output in runs}
        print(f"{name}: first {runs[0][0]:.1f} s, then {later:.1f} s; {verdicts}", flush=True)


def measure_python(options: argparse.Namespace) -> None:
    """`check` of each sample in Python, and of C++ to compare it with."""
    solutions = [
        ("coulomb", SUBMISSIONS / "cuda/tuned-shared-tiles.cu"),
        *(("coulomb", path) for path in sorted(SUBMISSIONS.glob("python/*.py"))),
        ("vector-sum", ROOT / "reference/vector-sum/samples/one-element-a-thread.cu"),
        *((path.parts[-3], path) for path in sorted(ROOT.glob("reference/*/samples/*.py"))),
    ]
    for task, solution in solutions:
        if options.task and task not in options.task:
            continue
        start = time.monotonic()
        output = subprocess.run(
            [options.espgrade, "check", "--json", "--task", task, solution],
            capture_output=True,
            check=False,
        ).stdout
        seconds = time.monotonic() - start
        result = json.loads(output)
        calls = [f"{case['seconds'] * 1e6:.1f} µs" for case in result["cases"] if case["seconds"]]
        print(f"{task}/{solution.name}: {seconds:.1f} s, {result['verdict']}", *calls, flush=True)


def measure_profiles(options: argparse.Namespace) -> None:
    """What `--profile` adds to a `check` of each slow sample, when the cache is warm."""
    for solution in options.own or sorted((ROOT / "tests/slow").glob("*/*.cu")):
        task = solution.resolve().parent.name
        if options.task and task not in options.task:
            continue
        course = Course(options, "cuda", task)
        check = ("check", str(solution.resolve()))
        plain = min(course.run(*check)[0] for _ in range(2))
        added = course.run(*check, "--profile")[0] - plain
        print(f"{task}/{solution.stem}: {plain:.1f} s, and {added:.1f} s more", flush=True)


def hand_in_copies(course: Course, task: str, count: int) -> None:
    """Of the task's right sample. Equal files would share one speed, so each has a line of its own."""
    samples = ROOT / "reference" / task / "samples"
    source = (samples / f"{TASK_SAMPLES[task]}.cu").read_text()
    for copy in range(count):
        folder = course.folder / "class" / f"copy-{copy}"
        folder.mkdir()
        for header in samples.glob("*.h"):
            shutil.copy(header, folder)
        (folder / "kernel.cu").write_text(f"{source}int own{copy};\n")


def measure_classes(options: argparse.Namespace) -> None:
    """`grade` of a class in which all have the same right kernel, in files that differ."""
    for task in list(options.task or TASK_SAMPLES) * options.gradings:
        course = Course(options, task=task)
        hand_in_copies(course, task, options.students)
        seconds = course.run("grade", "class")[0]
        rows = course.rows()
        speeds = [row["measured_speed"] for row in rows if row["rank"]]
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
        print(
            f"{task}: {seconds:.0f} s, largest process so far {peak} MiB; "
            f"ranks {dict(Counter(row['rank'] for row in rows))}, "
            f"range {max(speeds) / min(speeds) - 1:.2%}",
            flush=True,
        )


def measure_tools(options: argparse.Namespace) -> None:
    """`doctor`, `task verify` and a `check` on the processor, with their largest process."""
    course = Course(options, "cpu")
    shutil.copytree(ROOT / "reference/vector-sum", course.folder / "own")
    solution = str(ROOT / "reference/vector-sum/samples/plain-loop.cpp")
    for command in (
        ["doctor"],
        ["task", "verify", "own"],
        ["check", solution, "--task", "vector-sum"],
        ["check", str(SUBMISSIONS / "cpu/openmp.cpp")],
    ):
        start = time.monotonic()
        with subprocess.Popen(
            [str(course.program), *command],
            cwd=course.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        print(
            f"{' '.join(Path(word).name for word in command)}: {time.monotonic() - start:.1f} s, "
            f"{usage.ru_maxrss >> 10} MiB, exit code {os.waitstatus_to_exitcode(status)}",
            flush=True,
        )


def main() -> None:
    measures: dict[str, Callable[[argparse.Namespace], None]] = {
        "checks": measure_checks,
        "python": measure_python,
        "profiles": measure_profiles,
        "classes": measure_classes,
        "tools": measure_tools,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=measures)
    parser.add_argument("--espgrade", type=Path, default=Path("build/espgrade"))
    parser.add_argument("--task", action="append", help="only this one")
    parser.add_argument("--students", type=int, default=100, help="for classes")
    parser.add_argument("--gradings", type=int, default=1, help="for classes")
    parser.add_argument("--repeats", type=int, default=3, help="for checks")
    parser.add_argument(
        "--own", action="append", default=[], type=Path, help="checks, profiles: your own sample"
    )
    parser.add_argument("--set", action="append", default=[], help="a line for course.toml")
    parser.add_argument("--keep", type=Path, help="leave the courses and their logs in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = options.keep or scratch
        os.environ["XDG_CACHE_HOME"] = scratch
        measures[options.what](options)


if __name__ == "__main__":
    main()
