#!/usr/bin/env python3
"""Measures the figures in docs/performance.md. Needs nothing but Python and a built espgrade."""

import argparse
import itertools
import json
import operator
import re
import resource
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
import time
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SUBMISSIONS = ROOT / "submissions"
SAMPLES = sorted(SUBMISSIONS.glob("cuda/*.cu"))
# A right sample of each further task.
TASK_SAMPLES = {
    "vector-sum": "one-element-a-thread",
    "matrix-product": "shared-tiles",
    "relaxation": "two-buffers",
    "averages": "times-the-reciprocal",
    "galaxies": "one-row-a-thread",
    "b-spline": "one-line-a-thread",
    "savings": "unsigned-sizes",
}
Row = dict[str, Any]


class Course:
    """A new course in a folder of its own."""

    def __init__(self, options: argparse.Namespace, track: str = "cuda", task: str = "") -> None:
        self.program: Path = options.espgrade.resolve()
        self.folder = Path(tempfile.mkdtemp(dir=options.scratch))
        self.run("init", ".", "--track", track, *(["--task", task] if task else []))
        (self.folder / "class").mkdir()
        rules = self.folder / "course.toml"
        for setting in options.set:
            key = setting.partition("=")[0].strip()
            text, count = re.subn(rf"(?m)^{re.escape(key)} =.*", setting, rules.read_text())
            if count != 1:
                raise SystemExit(f"--set: course.toml has {count} lines that set {key}")
            rules.write_text(text)

    def run(self, *arguments: str) -> tuple[float, str]:
        """Gives the seconds that espgrade took, and its output."""
        start = time.monotonic()
        with tempfile.TemporaryFile("w+") as output:
            with subprocess.Popen(
                [str(self.program), *arguments],
                cwd=self.folder,
                stdout=output,
                stderr=subprocess.PIPE,
                text=True,
            ) as process:
                log = "".join(
                    f"{time.monotonic() - start:6.1f} {line}" for line in process.stderr or []
                )
            seconds = time.monotonic() - start
            with (self.folder / "progress.log").open("a") as progress:
                progress.write(log)
            if process.returncode > 1:
                raise SystemExit(f"espgrade {' '.join(arguments)}:\n{log}")
            output.seek(0)
            return seconds, output.read()

    def hand_in(self, student: str, source: str) -> None:
        (self.folder / "class" / f"{student}.cu").write_text(source)

    def rows(self) -> list[Row]:
        return list(json.loads(self.run("leaderboard", "--format", "json")[1])["rows"])

    def ranked(self) -> dict[str, Row]:
        return {row["student"]: row for row in self.rows() if row["rank"] is not None}

    def calls(self, student: str) -> list[dict[str, list[float]]]:
        """For each process of the student's last timing, the seconds of its calls by case."""
        processes: dict[int, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        with closing(sqlite3.connect(self.folder / "espgrade.db")) as db:
            for process, case, seconds in db.execute(
                """SELECT process, case_name, seconds FROM samples WHERE timing = (
                       SELECT max(timings.id) FROM timings
                       JOIN results ON results.id = timings.result
                       JOIN submissions ON submissions.id = results.submission
                       WHERE student = ?)""",
                [student],
            ):
                processes[process][case].append(seconds)
        return list(processes.values())


def scatter(processes: list[dict[str, list[float]]]) -> str:
    """Whether more calls or more processes would steady a speed."""

    def relative_variance(seconds: list[float]) -> float:
        return statistics.variance(seconds) / statistics.mean(seconds) ** 2

    cases = [seconds for process in processes for seconds in process.values()]
    within = [relative_variance(seconds) for seconds in cases if len(seconds) > 1]
    totals = [sum(map(statistics.median, process.values())) for process in processes]
    by_call = f"{statistics.mean(within) ** 0.5:.2%}" if within else "unknown"
    return (
        f"standard deviation of calls {by_call}, of processes "
        f"{relative_variance(totals) ** 0.5:.2%} "
        f"({len(processes)} processes, {statistics.mean(map(len, cases)):.1f} calls a case)"
    )


def range_of(speeds: list[float]) -> str:
    return f"{statistics.median(speeds):.1f} Gevals/s, range {max(speeds) / min(speeds) - 1:.2%}"


def ranks_of(rows: dict[str, Row]) -> dict[str, int]:
    return {student: row["rank"] for student, row in rows.items()}


def sample_text(name: str) -> str:
    return next(path for path in SAMPLES if path.stem == name).read_text()


def measure_check(options: argparse.Namespace) -> None:
    """The time of `check` on each sample. Without a GPU, that is on the emulator."""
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
        # Equal code would share one speed, and so tie whatever the clock does.
        course.hand_in(f"copy-{copy}", f"{source}int own{copy};\n")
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
        print(f"{student}: rank {row['rank']}, {row['measured_speed']:.1f} Gevals/s")


def measure_repeats(options: argparse.Namespace) -> None:
    """Several gradings of the samples that get a rank, each in a new course."""
    courses = [Course(options, options.track) for _ in range(options.gradings or 5)]
    for course in courses:
        for path in (SUBMISSIONS / options.track).iterdir():
            if "// verdict: accepted" in path.read_text():
                shutil.copy(path, course.folder / "class")
        course.run("grade", "class")
    gradings = [course.ranked() for course in courses]
    print("same ranks:", all(ranks_of(rows) == ranks_of(gradings[0]) for rows in gradings))
    for student in gradings[0]:
        speeds = [rows[student]["measured_speed"] for rows in gradings]
        print(
            f"{student}: ranks {[rows[student]['rank'] for rows in gradings]}, "
            f"{range_of(speeds)}; "
            + scatter([process for course in courses for process in course.calls(student)])
        )


def measure_short(options: argparse.Namespace) -> None:
    """Five gradings of one kernel, on cases that take it about 0.02, 0.2, 2 and 20 ms."""
    sizes = [(190, 64), (2200, 64), (3400, 128), (32768, 128)]
    cases = ", ".join(
        f'{{ name = "{atoms}-on-{size}", atoms = {atoms}, size = {size}, spacing = 0.5 }}'
        for atoms, size in sizes
    )
    medians: dict[str, list[float]] = defaultdict(list)
    for _ in range(5):
        course = Course(options)
        with (course.folder / "course.toml").open("a") as rules:
            rules.write(f"timed = [{cases}]\n")
        course.hand_in("student", sample_text("tuned-shared-tiles"))
        print(f"grade: {course.run('grade', 'class')[0]:.0f} s", flush=True)
        processes = course.calls("student")
        for case in processes[0]:
            medians[case].append(
                statistics.median(seconds for process in processes for seconds in process[case])
            )
    for case, seconds in medians.items():
        print(
            f"{case}: {1e3 * statistics.median(seconds):.4f} ms, "
            f"range {max(seconds) / min(seconds) - 1:.2%}"
        )


def measure_yardsticks(options: argparse.Namespace) -> None:
    """Each further task's yardstick, beside what bounds it."""
    course = Course(options)
    for task in options.task or TASK_SAMPLES:
        seconds, table = course.run("bench", "--task", task)
        print(f"{task}, in {seconds:.0f} s:\n{table}", flush=True)
        if task == "matrix-product":
            program = course.folder / "cublas"
            source = ROOT / "benchmarks/cublas_product.cu"
            subprocess.run(["nvcc", "-O2", source, "-lcublas", "-o", program], check=True)
            print("cuBLAS:", subprocess.check_output([program], text=True), flush=True)


def deadline_sources() -> dict[str, list[str]]:
    """The kinds of hand-in at a deadline, when most are right."""
    with_ptx = (
        "__device__ float root(float x) {\n"
        '    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));\n'
        "    return x;\n}\n"
    ) + sample_text("tuned-shared-distances").replace("rsqrtf(", "root(")
    texts = [path.read_text() for path in SAMPLES]
    plain = sample_text("one-point-a-thread")
    return {
        "tuned": [sample_text("tuned-shared-tiles")],
        "plain": [plain],
        "ptx": [with_ptx],
        "wrong": [text for text in texts if "// verdict: wrong_answer" in text],
        "broken": [text for text in texts if "// verdict: compile_error" in text]
        + [plain.replace(";", "", 1)],
    }


def deadline_class(students: int) -> dict[str, str]:
    """Distinct files, by student: half tuned, a fifth plain, and a tenth of each other kind."""
    sources = deadline_sources()
    kinds = ["tuned", "plain", "tuned", "ptx", "tuned", "wrong", "tuned", "plain", "tuned", "broken"]
    files = {}
    for student in range(students):
        kind = kinds[student % len(kinds)]
        source = sources[kind][student // len(kinds) % len(sources[kind])]
        files[f"{kind}-{student}"] = f"{source}int own{student}[{student + 1}];\n"
    return files


def measure_class(options: argparse.Namespace) -> None:
    """`grade` of a class at its deadline."""
    course = Course(options)
    for student, source in deadline_class(options.students).items():
        course.hand_in(student, source)
    jobs = ["--jobs", options.jobs] if options.jobs else []
    print(f"grade: {course.run('grade', 'class', *jobs)[0]:.0f} s;", end=" ")
    print(f"again: {course.run('grade', 'class')[0]:.2f} s")
    print(f"largest process: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10} MiB")
    copies: dict[str, list[Row]] = defaultdict(list)
    for row in course.rows():
        copies[row["student"].rpartition("-")[0]].append(row)
    for kind, rows in copies.items():
        results = Counter(f"rank {row['rank']}" if row["rank"] else row["verdict"] for row in rows)
        speeds = [row["measured_speed"] for row in rows if row["rank"]]
        print(f"{kind}: {dict(results)}", range_of(speeds) if speeds else "")


def measure_multilevel(options: argparse.Namespace) -> None:
    """`gpu-multilevel` as a student's file, and so by the card's clock, on the first timed case."""
    course = Course(options)
    with (course.folder / "course.toml").open("a") as rules:
        rules.write('timed = [{ name = "timed-1", atoms = 32768, size = 128, spacing = 0.5 }]\n')
    shutil.copytree(ROOT / "reference", course.folder / "reference")
    shutil.copy(ROOT / "reference/coulomb/references/gpu-multilevel.cu", course.folder)
    result = json.loads(course.run("check", "gpu-multilevel.cu", "--json")[1])
    print(result["verdict"], *(note["text"] for note in result["notes"]), sep="\n")
    print([f"{1e3 * sample['seconds']:.4f} ms" for sample in result["samples"]])


def measure_map(options: argparse.Namespace) -> None:
    """`map` of a molecule at 256³, by multilevel summation and by the exact sum."""
    course = Course(options)
    maps = []
    for flags in ([], ["--exact"]):
        molecule = str(options.molecule.resolve())
        seconds = course.run("map", molecule, "--size", "256", "--output", "map.dx", *flags)[0]
        computing, took = (course.folder / "progress.log").read_text().splitlines()[-2:]
        print(f"{computing}\n{took} The whole command took {seconds:.2f} s.", flush=True)
        text = (course.folder / "map.dx").read_text()
        maps.append(array("f", map(float, text.partition("follows")[2].partition("attr")[0].split())))
    difference = max(map(abs, map(operator.sub, *maps)))
    print(f"largest difference {difference:.2g}, in values of up to {max(map(abs, maps[1])):.3g}")


def multiply_class(database: Path, students: int, submissions_each: int) -> None:
    """Stores copies of each assignment's submissions, with their last results, under new students."""
    with closing(sqlite3.connect(database)) as db, db:

        def copy(table: str, join: str, **changes: str) -> None:
            """Adds a row for each of `copies`. `changes` are SQL expressions for some columns."""
            columns = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(changes.get(column, f"old.{column}") for column in columns)
            db.execute(f"INSERT INTO {table} SELECT {values} FROM copies JOIN {table} AS old ON {join}")

        originals: dict[int, list[list[int | None]]] = defaultdict(list)
        for assignment, *ids in db.execute(
            """SELECT assignment, submission, results.id,
                      (SELECT max(id) FROM timings WHERE result = results.id)
               FROM results JOIN submissions ON submissions.id = submission
               WHERE results.id IN (SELECT max(id) FROM results GROUP BY submission)"""
        ):
            originals[assignment].append(ids)
        new_ids = itertools.count(10_000)  # Above all in use, so that one serves a copy in every table.
        db.execute("CREATE TEMP TABLE copies (new, who, of_submission, of_result, of_timing)")
        for graded, number in itertools.product(originals.values(), range(students * submissions_each)):
            student = number % students
            # Some students never get past their bug.
            original = graded[(student + number // students % 2) % len(graded)]
            db.execute("INSERT INTO copies VALUES (?, ?, ?, ?, ?)", [next(new_ids), f"s{student}", *original])
        own = {name: "printf('%032d', new)" for name in ("digest", "fingerprint", "code")}
        copy("submissions", "id = of_submission", id="new", student="who", **own)
        copy("source_files", "submission = of_submission", submission="new")
        copy("results", "id = of_result", id="new", submission="new")
        copy("case_results", "result = of_result", result="new")
        copy("series", "id = (SELECT series FROM timings WHERE id = of_timing)", id="new")
        speed = "speed * (1 - new * 7919 % 997 / 2000.0)"
        copy("timings", "id = of_timing", id="new", series="new", result="new", speed=speed)
        copy("samples", "timing = of_timing", timing="new")
        copy("case_timings", "timing = of_timing", timing="new")


def add_receipts(database: Path, trials_each: int) -> None:
    """Makes every submission a hand-in at the server, and gives its student finished trials."""
    with closing(sqlite3.connect(database)) as db, db:
        db.executescript(
            f"""INSERT INTO hand_in_times SELECT NULL, id, received_at, NULL, 0 FROM submissions
                WHERE id NOT IN (SELECT submission FROM hand_in_times);
            INSERT INTO receipts (student, kind, submitted_at, sha256, submission, state, turn, assignment)
                SELECT student, 'hand_in', received_at - 86400, digest, id, 'done', 0, assignment
                FROM submissions;
            WITH RECURSIVE trials (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM trials LIMIT {trials_each})
            INSERT INTO receipts (student, kind, submitted_at, sha256, state, turn, assignment)
                SELECT student, 'trial', n, hex(randomblob(32)), 'done', 0, assignment
                FROM trials, (SELECT DISTINCT student, assignment FROM submissions)"""
        )


def measure_views(options: argparse.Namespace) -> None:
    """`leaderboard` and `publish` on large courses, made of the graded CPU samples."""
    graded = Course(options, "cpu")
    graded.run("grade", str(SUBMISSIONS / "cpu"))
    for students in (500, 1000, 2000, 4000):
        course = Course(options, "cpu")
        shutil.copy(graded.folder / "espgrade.db", course.folder)
        multiply_class(course.folder / "espgrade.db", students, 10)
        print(
            f"{students} students, {10 * students} submissions: "
            f"leaderboard {course.run('leaderboard')[0]:.2f} s, "
            f"publish {course.run('publish', 'site')[0]:.1f} s",
            flush=True,
        )


def measure_large(options: argparse.Namespace) -> None:
    """`leaderboard`, `report` and `grade` with 3,000 students of 30 hand-ins and 100 trials each."""
    course = Course(options, "cpu")
    course.run("grade", str(SUBMISSIONS / "cpu"))
    multiply_class(course.folder / "espgrade.db", 3000, 30)
    add_receipts(course.folder / "espgrade.db", 100)
    rows = "".join(f"s{number},Student {number}\n" for number in range(3000))
    (course.folder / "roster.csv").write_text("id,name\n" + rows)
    course.run("roster", "roster.csv")
    for command in (["leaderboard"], ["report", "s7"]):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        seconds = [course.run(*command)[0] for _ in range(5)]
        cpu = (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / len(seconds)
        print(f"{command[0]}: {statistics.median(seconds):.2f} s, and {cpu:.2f} s of CPU", flush=True)
    # As if all had been timed together. Otherwise `grade` would set out to settle the whole class's ranks.
    with closing(sqlite3.connect(course.folder / "espgrade.db")) as db, db:
        db.execute("UPDATE timings SET series = (SELECT max(series) FROM timings WHERE result IS NULL)")
    (course.folder / "class" / "s7.cpp").write_text("broken")
    print(f"grade of one hand-in that does not compile: {course.run('grade', 'class')[0]:.2f} s")


def main() -> None:
    measures: dict[str, Callable[[argparse.Namespace], None]] = {
        "check": measure_check,
        "ties": measure_ties,
        "repeats": measure_repeats,
        "short": measure_short,
        "yardsticks": measure_yardsticks,
        "class": measure_class,
        "multilevel": measure_multilevel,
        "map": measure_map,
        "views": measure_views,
        "large": measure_large,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=measures)
    parser.add_argument("--espgrade", type=Path, default=Path("build/espgrade"))
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--jobs", help="class: pass this on to grade")
    parser.add_argument("--every", type=int, default=1, help="check: take every Nth sample")
    parser.add_argument("--gradings", type=int, help="for repeats")
    parser.add_argument("--track", choices=["cuda", "cpu"], default="cuda", help="for repeats")
    parser.add_argument(
        "--set", action="append", default=[], help="a line for course.toml, such as processes=9"
    )
    parser.add_argument("--task", action="append", choices=TASK_SAMPLES, help="only this task")
    parser.add_argument("--molecule", type=Path, default=Path("achbp.pqr"), help="for map")
    parser.add_argument("--keep", type=Path, help="leave the courses and their logs in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = options.keep or scratch
        measures[options.what](options)


if __name__ == "__main__":
    main()
