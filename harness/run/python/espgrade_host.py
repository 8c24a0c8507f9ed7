"""Loads a student's kernel.py, wraps the buffers and calls the function, as the worker asks.

usage: python espgrade_host.py WORKER_LIBRARY WORKER_ARGUMENT...; see python_worker.hpp.
"""

from __future__ import annotations

import builtins
import contextlib
import ctypes as c
import gc
import inspect
import itertools
import os
import queue
import re
import runpy
import shutil
import struct
import sys
import threading
import time
import traceback
import types
from collections.abc import Callable, Iterator
from typing import Any

import espgrade_libraries as libraries
from espgrade_buffer import Buffer, host_array, worker

task = runpy.run_path(os.path.join(os.path.dirname(__file__), "espgrade_call.py"))
solution = types.ModuleType("kernel")
first_calls: queue.SimpleQueue[threading.Event] = queue.SimpleQueue()


class InterfaceError(Exception):
    """The solution's function is not the one that the task asks for."""


class ForbiddenImport(ModuleNotFoundError):
    """To a library that only tries to import it, a forbidden module looks absent."""

    @classmethod
    def find_spec(cls, name: str, *_: object) -> None:
        for forbidden in task["FORBIDDEN"]:
            if f"{name}.".startswith(f"{forbidden}."):
                raise cls(forbidden)


def import_unless_forbidden(run: Any, name: str, *given: Any, **named: Any) -> Any:
    """Python asks ForbiddenImport only about modules that no library has loaded yet."""
    if len(given) > 2 and given[0] is vars(solution):  # An import statement passes its globals, locals and names.
        for module in (name, *(f"{name}.{part}" for part in given[2] or ())):
            ForbiddenImport.find_spec(module)
    return run(name, *given, **named)


def is_students(frame: traceback.FrameSummary) -> bool:
    return frame.filename == getattr(solution, "__file__", None)


def frames_from(innermost: types.FrameType | None) -> traceback.StackSummary:
    return traceback.StackSummary.extract(traceback.walk_stack(innermost), lookup_lines=False)


def students_line() -> int:
    return next((frame.lineno or 0 for frame in frames_from(inspect.currentframe()) if is_students(frame)), 0)


def fail(error: BaseException) -> None:
    """Prints the student's own frames, and has the worker report the error and end."""
    frames = traceback.extract_tb(error.__traceback__)
    while type(error).__module__.startswith("triton.") and libraries.inner_error(error):
        error = libraries.inner_error(error)
        frames += traceback.extract_tb(error.__traceback__)
    own = list(filter(is_students, frames))
    for frame in own:
        code = re.sub(r"'\\n#line .*?\\n' ", "", frame.line or "")  # python_module.cpp has added these marks.
        print(f"line {frame.lineno}, in {frame.name}: {code}", file=sys.stderr)
    print(f"{type(error).__name__}: {error}".replace(os.path.dirname(sys.argv[0]) + "/", ""), file=sys.stderr)
    message, line = libraries.compiler_message(error, solution)
    kind = f"{type(error).__module__}.{type(error).__name__}"
    texts = (kind, message, "\n".join(frame.filename for frame in frames))
    worker.espgrade_fail(*(text.encode(errors="replace") for text in texts), line or (own[-1].lineno if own else 0))


def is_in_compiler(innermost: types.FrameType) -> bool:
    stack = itertools.takewhile(lambda frame: not is_students(frame), frames_from(innermost))
    return any(re.search(r"/compiler\.py|importlib| compile|_autotuner", f"{f.filename} {f.name}") for f in stack)


def report_compiling() -> None:
    """Runs in a thread. The harness counts the time that it reports against the compile limit."""
    while True:
        call_is_over, start = first_calls.get(), time.monotonic()
        while not call_is_over.wait(0.02):
            if is_in_compiler(sys._current_frames()[threading.main_thread().ident or 0]):
                worker.espgrade_note_compiling(int(1000 * (time.monotonic() - start)))
            start = time.monotonic()


@contextlib.contextmanager
def watching_compilers() -> Iterator[None]:
    call_is_over = threading.Event()
    first_calls.put(call_is_over)
    yield
    call_is_over.set()
    gc.freeze()  # A full collection of the libraries' objects would take longer than most calls.


def prepare() -> None:
    """Imports the libraries that the solution asks for. None of the student's code has run yet."""
    libraries.import_and_adapt(os.environ["ESPGRADE_IMPORTS"].split())
    if task["FORBIDDEN"]:
        sys.meta_path.insert(0, ForbiddenImport)
        libraries.wrap(builtins, "__import__", import_unless_forbidden)
    threading.Thread(target=report_compiling, daemon=True).start()


def copy_if_new(source: str, target: str) -> None:
    if not os.path.exists(target):  # It may be a library that is loaded already.
        shutil.copyfile(source, target)


def load(path: bytes) -> None:
    if not os.path.samefile(os.environ["ESPGRADE_CACHE"], "."):
        shutil.copytree(os.environ["ESPGRADE_CACHE"], ".", copy_function=copy_if_new, dirs_exist_ok=True)
    solution.__file__ = os.fsdecode(path)
    sys.modules["kernel"], sys.argv = solution, [solution.__file__]
    with open(path, "rb") as source, watching_compilers():
        exec(compile(source.read(), solution.__file__, "exec", dont_inherit=True), vars(solution))
    for name, parameters, _ in task["FUNCTIONS"]:
        try:
            inspect.signature(getattr(solution, name)).bind(*parameters.split())
        except (AttributeError, TypeError):
            raise InterfaceError(f"It has to define {name}({parameters}).") from None


def call(index: int, addresses: Any, sizes: Any, numbers: Any, may_compile: bool) -> int:
    if index == len(task["FUNCTIONS"]):
        return 0
    name, _, arguments = task["FUNCTIONS"][index]
    with watching_compilers() if may_compile else contextlib.nullcontext():
        value = getattr(solution, name)(*arguments(Buffer, host_array, addresses, sizes, numbers))
    if index != 0 or not task["RETURNED_FORMAT"]:
        return 0
    try:
        parts = value if isinstance(value, (tuple, list)) else [value]
        packed = struct.pack(task["RETURNED_FORMAT"], *(getattr(part, "item", lambda p=part: p)() for part in parts))
    except struct.error as error:
        raise TypeError(f"{name} has returned {value!r}, which is not what the task asks for: {error}") from None
    if task["RETURNED_BUFFER"] is not None:
        c.memmove(addresses[task["RETURNED_BUFFER"]], packed, len(packed))
    return int.from_bytes(packed[:8], sys.byteorder)


def rehearse(addresses: Any, sizes: Any, numbers: Any) -> None:
    _, _, arguments = task["FUNCTIONS"][0]
    for argument in arguments(Buffer, host_array, addresses, sizes, numbers):
        with contextlib.suppress(Exception):  # The solution may never hand this buffer to that library.
            libraries.convert(argument)


def callback(function: Callable[..., Any], result: Any, *parameters: Any) -> Any:
    def guarded(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except BaseException as error:
            try:
                fail(error)
            finally:
                os._exit(1)  # Even describing the error may fail, and ctypes would then go on.

    return c.CFUNCTYPE(result, *parameters)(guarded)


argument_types = (c.POINTER(c.c_size_t), c.POINTER(c.c_ulong), c.POINTER(c.c_double))
callbacks = [
    callback(prepare, None),
    callback(load, None, c.c_char_p),
    callback(call, c.c_uint64, c.c_int, *argument_types, c.c_bool),
    callback(rehearse, None, *argument_types),
    callback(students_line, c.c_int),
]
words = (c.c_char_p * (len(sys.argv) - 1))(*map(os.fsencode, sys.argv[1:]))
worker.espgrade_serve(len(words), words, (c.c_void_p * len(callbacks))(*(c.cast(one, c.c_void_p) for one in callbacks)))
