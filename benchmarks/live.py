#!/usr/bin/env python3
"""Measures the server's figures in docs/performance.md, with a server of its own on 127.0.0.1."""

import argparse
import csv
import http.client
import io
import itertools
import json
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from measure import (
    SAMPLES,
    SUBMISSIONS,
    Course,
    add_receipts,
    deadline_class,
    multiply_class,
)


class Answer(NamedTuple):
    status: int
    body: bytes
    cookie: str
    seconds: float


class Server(NamedTuple):
    process: int
    port: int

    def ask(self, path: str, headers: dict[str, str], body: bytes | None = None) -> Answer:
        """On a new connection, which counts towards the time."""
        start = time.monotonic()
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("POST" if body else "GET", path, body, headers)
            response = connection.getresponse()
            content = response.read()
        if response.status >= 400:
            raise SystemExit(f"{path}: {response.status} {content[:300]!r}")
        cookie = response.getheader("Set-Cookie", "").partition(";")[0]
        return Answer(response.status, content, cookie, time.monotonic() - start)

    def log_in(self, token: str) -> dict[str, str]:
        return {"Cookie": self.ask(f"/login?token={token}", {}).cookie}

    def form_poster(self, login: dict[str, str]) -> Callable[[str, dict[str, str]], Answer]:
        """Returns a function that sends a form's fields to a path, as that visitor."""
        key = re.findall(r'name="key" value="(\w+)"', self.ask("/login", login).body.decode())[0]

        def post(path: str, fields: dict[str, str]) -> Answer:
            body = "".join(
                f'--part\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n{value}\r\n'
                for name, value in (fields | {"key": key}).items()
            )
            headers = login | {"Content-Type": "multipart/form-data; boundary=part"}
            return self.ask(path, headers, f"{body}--part--\r\n".encode())

        return post

    def hand_in(self, token: str, name: str, content: bytes) -> Answer:
        head = f'--part\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        headers = bearer(token) | {"Content-Type": "multipart/form-data; boundary=part"}
        return self.ask("/api/submissions", headers, head.encode() + content + b"\r\n--part--\r\n")

    def wait_for_verdict(self, token: str, receipt: Answer, pause: float = 0.02) -> None:
        path = f"/api/submissions/{json.loads(receipt.body)['id']}"
        while json.loads(self.ask(path, bearer(token)).body)["state"] != "done":
            time.sleep(pause)

    def memory(self) -> str:
        def peak(process: int | str) -> int:
            status = Path(f"/proc/{process}/status").read_text()
            return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 // 10**6

        children = subprocess.check_output(["pgrep", "-P", str(self.process)], text=True).split()
        return f"at most {peak(self.process)} MB; the judging process {peak(children[0])} MB"


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


@contextmanager
def serving(course: Course) -> Iterator[Server]:
    log = course.folder / "server.log"
    command = [str(course.program), "serve", "--port", "0"]
    # Linux shares the cores out by session, and a service has one of its own.
    with (
        log.open("w") as errors,
        subprocess.Popen(command, cwd=course.folder, stderr=errors, start_new_session=True) as run,
    ):
        try:
            while "Grading on" not in log.read_text():
                if run.poll() is not None or "Judging is paused" in log.read_text():
                    raise SystemExit(log.read_text())
                time.sleep(0.05)
            yield Server(run.pid, int(re.findall(r"127\.0\.0\.1:(\d+)", log.read_text())[0]))
        finally:
            run.terminate()


def tokens_for(course: Course, students: int) -> list[str]:
    rows = "".join(f"s{number},Student {number}\n" for number in range(students))
    (course.folder / "roster.csv").write_text("id,name\n" + rows)
    course.run("roster", "roster.csv")
    return [row["token"] for row in csv.DictReader(io.StringIO(course.run("token", "--all")[1]))]


def spread(seconds: list[float]) -> str:
    slow = sorted(seconds)[(99 * len(seconds) - 1) // 100]
    return f"median {statistics.median(seconds):.3f} s, 99% {slow:.3f} s, all {max(seconds):.3f} s"


def work_of(student: int) -> tuple[str, bytes]:
    """A sample. Every fourth student zips it with a report of 200 kB."""
    source = SAMPLES[student % len(SAMPLES)].read_bytes() + b"\nint own%d;\n" % student
    if student % 4:
        return "kernel.cu", source
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("project/kernel.cu", source)
        archive.writestr("project/report.pdf", random.randbytes(200_000))
    return "project.zip", packed.getvalue()


def measure_rush(options: argparse.Namespace) -> None:
    """300 students hand in at random moments, and each then asks for the result as `submit` does."""
    course = Course(options)
    tokens = tokens_for(course, 300)
    work = [work_of(student) for student in range(len(tokens))]
    with serving(course) as server:
        start = time.monotonic() + 1

        def take_part(student: int) -> float:
            time.sleep(start + random.uniform(0, options.within) - time.monotonic())
            receipt = server.hand_in(tokens[student], *work[student])
            sent = time.monotonic()
            path = f"/api/submissions/{json.loads(receipt.body)['id']}"
            while time.monotonic() < start + options.within + 5:
                answer = json.loads(server.ask(path, bearer(tokens[student])).body)
                if answer["state"] == "done":
                    break
                waited = (time.monotonic() - sent) / 30
                time.sleep(min(max(waited, (answer["position"] or 1) / 10), 3))
            return receipt.seconds

        with ThreadPoolExecutor(len(tokens)) as pool:
            seconds = list(pool.map(take_part, range(len(tokens))))
        judged = len(re.findall(r"(?m)^s\d+: ", (course.folder / "server.log").read_text()))
        print(f"{len(seconds)} receipts: {spread(seconds)}; {judged} judged meanwhile")
        print(f"The server: {server.memory()}")


def measure_pages(options: argparse.Namespace) -> None:
    """3,000 students with 10 submissions each, while a hand-in comes every second."""
    course = Course(options, "cpu")
    course.run("grade", str(SUBMISSIONS / "cpu"))
    multiply_class(course.folder / "espgrade.db", 3000, 10)
    tokens = tokens_for(course, 3000)
    staff = course.run("token", "--staff", "teacher")[1].strip()
    samples = sorted(SUBMISSIONS.glob("cpu/*.cpp"))
    with serving(course) as server, ThreadPoolExecutor(1) as pool:
        is_over = threading.Event()

        def keep_handing_in() -> list[float]:
            seconds: list[float] = []
            while not is_over.wait(1):
                source = random.choice(samples).read_bytes() + b"\nint own%d;\n" % len(seconds)
                seconds.append(server.hand_in(tokens[len(seconds)], "kernel.cpp", source).seconds)
            return seconds

        server.hand_in(tokens[0], "kernel.cpp", samples[0].read_bytes())
        visitors = dict.fromkeys(["/ranking", "/api/ranking", "/", "/receipt?id=1"], server.log_in(tokens[0]))
        visitors |= dict.fromkeys(["/queue", "/overview", "/students", "/student?id=s7"], server.log_in(staff))
        times: dict[str, list[float]] = {path: [] for path in visitors}
        receipts = pool.submit(keep_handing_in)
        try:
            for _ in range(200):
                for path, headers in visitors.items():
                    times[path].append(server.ask(path, headers).seconds)
                    time.sleep(random.uniform(0, 0.05))
        finally:
            is_over.set()
        for path, seconds in (times | {"a receipt": receipts.result()}).items():
            print(f"{path}: {spread(seconds)}")
        print(f"The server: {server.memory()}")


def marked_course(options: argparse.Namespace, students: int) -> tuple[Course, list[str]]:
    """Each student has 10 hand-ins and 100 trials, and a report that is to be marked."""
    course = Course(options, "cpu")
    kinds = {"right": "correct", "fast": "speed", "bonus": "contest", "report": "manual"}
    parts = ", ".join(f"{{ name = '{name}', kind = '{kind}', points = 10 }}" for name, kind in kinds.items())
    (course.folder / "course.toml").write_text(f"track = 'cpu'\ntiming.drift = 1\nparts = [{parts}]\n")
    course.run("grade", str(SUBMISSIONS / "cpu"))
    multiply_class(course.folder / "espgrade.db", students, 10)
    add_receipts(course.folder / "espgrade.db", 100)
    # The copies were never timed together, and the server would spend the whole run on that.
    with (course.folder / "course.toml").open("a") as settings:
        settings.write("serve.idle_seconds = 3600\n")
    return course, tokens_for(course, students)


def time_staff_forms(server: Server, staff: dict[str, str], students: int) -> None:
    post = server.form_poster(staff)
    mark = {"part": "report", "points": "7", "comment": "Clear."}
    seconds = [post("/mark", mark | {"id": f"s{number}"}).seconds for number in range(students)]
    print(f"saving a mark: {spread(seconds)}")
    for name in ("preview", "confirmation"):
        seconds = []
        for number in range(20):
            time.sleep(1)
            fields = {"kind": "override", "id": f"s{number}", "part": "fast", "value": "3", "reason": "appeal"}
            fields["confirmed"] = str(number) if name == "confirmation" else ""
            seconds.append(post("/decision", fields).seconds)
        print(f"a decision's {name}: {spread(seconds)}", flush=True)


def time_drafts(server: Server, tokens: list[str]) -> None:
    """All of these students type without a pause, so each saves a draft every two seconds."""
    code = SAMPLES[0].read_text()
    posters = [server.form_poster(server.log_in(token)) for token in tokens]
    reader = server.log_in(tokens[0])

    def keep_typing(post: Callable[[str, dict[str, str]], Answer]) -> list[float]:
        seconds: list[float] = []
        for save in range(8):
            time.sleep(random.uniform(1, 3))
            seconds.append(post("/draft", {"visit": "1", "save": str(save), "code:kernel.cpp": code}).seconds)
        return seconds

    with ThreadPoolExecutor(len(posters)) as pool:
        saves = pool.map(keep_typing, posters)
        pages = []
        for _ in range(100):
            time.sleep(0.12)
            pages.append(server.ask("/assignments/project", reader).seconds)
        print(f"a draft, of {len(posters)} who type: {spread(list(itertools.chain(*saves)))}")
        print(f"the workplace meanwhile: {spread(pages)}")


def measure_site(options: argparse.Namespace) -> None:
    """Each page and form of the site, in a course of 1,000 students."""
    course, tokens = marked_course(options, 1000)
    staff_token = course.run("token", "--staff", "teacher")[1].strip()
    with serving(course) as server:
        student, staff = server.log_in(tokens[4]), server.log_in(staff_token)
        receipt = server.hand_in(tokens[4], "kernel.cpp", (SUBMISSIONS / "cpu/openmp.cpp").read_bytes())
        server.wait_for_verdict(tokens[4], receipt)
        number = json.loads(receipt.body)["id"]
        time_staff_forms(server, staff, len(tokens))
        own_pages = ["/", "/?assignment=project", "/assignments/project", "/history", "/ranking"]
        own_pages += [f"/receipt?id={number}", f"/compare?from=skeleton&to=submission-{number}"]
        staff_pages = ["/queue", "/overview", "/students", "/student?id=s4", "/marking", "/requests"]
        staff_pages += ["/mark?part=report&id=s4", "/decisions", "/decision?kind=void&id=s4"]
        for login, paths in ((student, [*own_pages, "/assignments/project/kit"]), (staff, staff_pages)):
            for path in paths:
                print(f"{path}: {spread([server.ask(path, login).seconds for _ in range(50)])}", flush=True)
        time_drafts(server, tokens[:300])
        print(f"The server: {server.memory()}")


def measure_deadline(options: argparse.Namespace) -> None:
    """38 students hand in at the same moment, and each waits for the verdict."""
    course = Course(options)
    files = list(deadline_class(38).values())
    tokens = tokens_for(course, len(files))
    with serving(course) as server:
        start = time.monotonic()

        def take_part(token: str, source: str) -> float:
            server.wait_for_verdict(token, server.hand_in(token, "kernel.cu", source.encode()), 0.2)
            return time.monotonic() - start

        with ThreadPoolExecutor(len(files)) as pool:
            print(f"{len(files)} verdicts: {spread(list(pool.map(take_part, tokens, files)))}")


def measure_trial(options: argparse.Namespace) -> None:
    """`check --remote` of a right sample, with an empty queue."""
    course = Course(options)
    token = course.run("token", "s1")[1].strip()
    shutil.copy(SUBMISSIONS / "cuda/one-point-a-thread.cu", course.folder / "kernel.cu")
    with serving(course) as server:
        remote = ["--remote", "--server", f"http://127.0.0.1:{server.port}", "--token", token]
        runs = [course.run("check", "kernel.cu", "--json", *remote) for _ in range(5)]
    result = json.loads(runs[-1][1])
    print(f"{result['verdict']} on {result['device']}: {spread([run[0] for run in runs])}")


def measure_endless(options: argparse.Namespace) -> None:
    """The wait for a compile error, alone and at several moments behind an endless loop."""
    course = Course(options, "cpu")
    tokens = tokens_for(course, 2)
    endless = b"#include <unistd.h>\nvoid coulomb(const sAtom*, int, float, int, float*) { sleep(19); }"
    with serving(course) as server:
        for delay in (None, 1, 3, 5, 7, 9, 11):
            if delay is not None:
                ahead = server.hand_in(tokens[0], "kernel.cpp", endless + b"int own%d;" % delay)
                time.sleep(delay)
            start = time.monotonic()
            server.wait_for_verdict(tokens[1], server.hand_in(tokens[1], "kernel.cpp", b"broken%a" % delay))
            print(f"{'alone' if delay is None else f'{delay} s behind'}: {time.monotonic() - start:.1f} s")
            if delay is not None:
                server.wait_for_verdict(tokens[0], ahead)


def measure_sizes(options: argparse.Namespace) -> None:
    """Ten hand-ins that do not compile, in a small course and in one of 3,000 students."""
    for students in (10, 3000):
        course = Course(options, "cpu")
        course.run("grade", str(SUBMISSIONS / "cpu"))
        multiply_class(course.folder / "espgrade.db", students, 30)
        add_receipts(course.folder / "espgrade.db", 100)
        tokens = tokens_for(course, students)
        times: dict[str, list[float]] = {"receipt": [], "verdict stored": [], "verdict shown": []}
        with serving(course) as server:
            for earlier, token in enumerate(tokens[:10]):
                time.sleep(3)
                start = time.monotonic()
                receipt = server.hand_in(token, "kernel.cpp", b"broken")
                times["receipt"].append(receipt.seconds)
                while (course.folder / "server.log").read_text().count("compile_error") == earlier:
                    time.sleep(0.005)
                times["verdict stored"].append(time.monotonic() - start)
                server.wait_for_verdict(token, receipt)
                times["verdict shown"].append(time.monotonic() - start)
        for name, seconds in times.items():
            print(f"{students} students, {name}: {spread(seconds)}", flush=True)


def course_of_labs(options: argparse.Namespace, assignments: int, settings: str) -> Course:
    """Each assignment has these settings, and two right samples and a wrong one, graded."""
    course = Course(options, "cpu")
    (course.folder / "course.toml").write_text("late = { percent_per_day = 10, slip_days = 3 }\n")
    (course.folder / "assignments").mkdir()
    for sample in ("openmp", "tuned-intrinsics", "physical-units"):
        shutil.copy(SUBMISSIONS / f"cpu/{sample}.cpp", course.folder / "class")
    for number in range(1, assignments + 1):
        (course.folder / f"assignments/lab{number}.toml").write_text(settings)
        course.run("grade", "class", "--assignment", f"lab{number}", "--submitted-at", "mtime")
    return course


def time_views(course: Course) -> None:
    tokens = tokens_for(course, 1000)
    for command in ("leaderboard", "report s7", "export"):
        for scope in ("", " --assignment lab7"):
            seconds = [course.run(*(command + scope).split())[0] for _ in range(5)]
            print(f"{command}{scope}: {spread(seconds)}", flush=True)
    print(f"publish: {course.run('publish', 'site')[0]:.1f} s", flush=True)
    visitors = {
        tokens[7]: ["/", "/ranking", "/api/status"],
        course.run("token", "--staff", "teacher")[1].strip(): ["/overview", "/students", "/student"],
    }
    with serving(course) as server:
        for token, paths in visitors.items():
            headers = bearer(token) | server.log_in(token)
            for path, scope in itertools.product(paths, ("", "&assignment=lab7")):
                seconds = [server.ask(f"{path}?id=s7{scope}", headers).seconds for _ in range(5)]
                print(f"{path} {scope[1:]}: {spread(seconds)}", flush=True)
        print(f"The server: {server.memory()}")


def measure_labs(options: argparse.Namespace) -> None:
    """Each view of 12 assignments and 1,000 students, by command and from the server."""
    # Every hand-in is late for all parts but the bonus.
    deadline = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(time.time() - 100_000))
    settings = f"track = 'cpu'\ndeadline = {deadline}\nbonus.deadline = 2999-01-01\ntiming.drift = 1\n"
    graded = course_of_labs(options, 12, settings)
    for hand_ins in (5, 10):
        print(f"With {hand_ins} hand-ins and 10 trials for each student and assignment:")
        course = Course(options, "cpu")
        shutil.copytree(graded.folder, course.folder, dirs_exist_ok=True)
        multiply_class(course.folder / "espgrade.db", 1000, hand_ins)
        add_receipts(course.folder / "espgrade.db", 10)
        time_views(course)


def main() -> None:
    measures: dict[str, Callable[[argparse.Namespace], None]] = {
        "rush": measure_rush,
        "pages": measure_pages,
        "site": measure_site,
        "deadline": measure_deadline,
        "trial": measure_trial,
        "endless": measure_endless,
        "sizes": measure_sizes,
        "labs": measure_labs,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=measures)
    parser.add_argument("--espgrade", type=Path, default=Path("build/espgrade"))
    parser.add_argument("--within", type=float, default=10, help="rush: its length in seconds")
    parser.add_argument(
        "--set", action="append", default=[], help="a line for course.toml, such as drift=1"
    )
    parser.add_argument("--keep", type=Path, help="leave the courses and their logs in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = options.keep or scratch
        measures[options.what](options)


if __name__ == "__main__":
    main()
