"""What each library needs in order to take espgrade's buffers, and to name the lines of its errors."""

from __future__ import annotations

import ctypes as c
import functools
import importlib
import inspect
import os
import shutil
import sys
import time
import traceback
import types
import warnings
from typing import Any

from espgrade_buffer import Buffer, as_numpy, worker

worker.espgrade_simulate_launch.restype = c.c_bool
IS_SIMULATED = sys.argv[2] == "host"


def convert(argument: Any) -> None:
    """Makes of an argument what a solution usually does, and drops the result."""
    if isinstance(argument, (int, float)) and "numpy" in sys.modules:
        getattr(sys.modules["numpy"], "int32" if isinstance(argument, int) else "float32")(argument)
    for module, function in (("cupy", "asarray"), ("numba.cuda", "as_cuda_array")):
        if isinstance(argument, Buffer) and module in sys.modules:
            getattr(sys.modules[module], function)(argument)


def wrap(owner: Any, name: str, wrapper: Any) -> None:
    """Sends the calls of a library's function to `wrapper`, which gets the original first."""
    original = getattr(owner, name)
    setattr(owner, name, lambda *arguments, **keywords: wrapper(original, *arguments, **keywords))


def may_launch(blocks: Any, threads: Any) -> bool:
    sizes = (*blocks, 1, 1)[:3] + (*threads, 1, 1)[:3]
    return bool(worker.espgrade_simulate_launch((c.c_uint32 * 6)(*sizes)))


def time_for_autotuner(launch: Any, quantiles: Any) -> list[float]:
    times = []
    for _ in range(1 if IS_SIMULATED else 4):
        start = time.perf_counter()
        launch()
        worker.espgrade_wait()
        times.append(0 if IS_SIMULATED else 1000 * (time.perf_counter() - start))
    return [min(times)] * len(quantiles)


def adapt_triton(triton: Any) -> None:
    # The cache serves one installation, so Triton need not spend a second on hashing its own files.
    triton.runtime.cache.triton_key = lambda: "espgrade"
    # Before Linux 5.19, Landlock refuses to rename a file into another folder, as that cache does.
    wrap(os, "replace", lambda replace, old, new: replace(shutil.move(old, f"{new}.{os.urandom(8).hex()}"), new))
    # Triton would import torch, which takes seconds: on its first look at an argument, and in its driver.
    torch = sys.modules.get("torch")
    stand_in: Any = types.ModuleType("torch")
    stand_in.Tensor = type("Tensor", (), {})
    sys.modules.setdefault("torch", stand_in)
    triton.runtime.jit.mangle_type(0)
    if torch is None:
        del sys.modules["torch"]
    nvidia = importlib.import_module("triton.backends.nvidia.driver")
    driver = nvidia.CudaDriver.__new__(nvidia.CudaDriver)
    driver.utils, driver.launcher_cls = None if IS_SIMULATED else nvidia.CudaUtils(), nvidia.CudaLauncher
    driver.get_device_capability = lambda _: (9, 0) if IS_SIMULATED else divmod(worker.espgrade_architecture(), 10)
    driver.get_current_device, driver.get_benchmarker = lambda: 0, lambda: time_for_autotuner
    driver.get_current_stream = torch._C._cuda_getCurrentRawStream if torch and not IS_SIMULATED else lambda _: 0
    triton.runtime.driver.set_active(driver)
    if IS_SIMULATED:
        adapt_tritons_interpreter(importlib.import_module("triton.runtime.interpreter"))


def adapt_tritons_interpreter(interpreter: Any) -> None:
    def take_arguments(executor: Any, arguments: Any, keywords: Any) -> Any:
        if any(hasattr(one, "untyped_storage") for one in (*arguments, *keywords.values())):
            raise NotImplementedError("torch's tensors need a GPU")
        # The interpreter knows fewer ways to write this annotation than the compiler does.
        executor.constexprs = [name for name, kind in executor.fn.__annotations__.items() if "constexpr" in str(kind)]
        grid = executor.grid
        sizes = grid if callable(grid) else lambda _: grid
        executor.grid = lambda named: tuple(sizes(named)) if may_launch(sizes(named), (128,)) else (0,)
        return arguments, keywords

    def guard(writes: bool, pointers_at: int, mask_at: int | None, access: Any, *arguments: Any, **named: Any) -> Any:
        pointers = arguments[pointers_at]
        mask = pointers.data != 0 if mask_at is None else arguments[mask_at].data
        addresses, mask = interpreter.np.broadcast_arrays(pointers.data, interpreter.np.asarray(mask, bool))
        size = c.c_size_t(max(1, pointers.get_element_ty().primitive_bitwidth // 8))
        worker.espgrade_guard_accesses(addresses.tobytes(), mask.tobytes(), c.c_size_t(mask.size), size, writes)
        return access(*arguments, **named)

    def index_by_item(patch: Any, tensor: Any, *scope: Any) -> None:
        patch(tensor, *scope)
        tensor.__index__ = lambda scalar: int(scalar.handle.data.item())  # Triton 3.6's fails with NumPy 2.4.

    interpreter.GridExecutor._init_args_hst = take_arguments
    interpreter.GridExecutor._restore_args_dev = lambda *_: None
    wrap(interpreter, "_patch_lang_tensor", index_by_item)
    builder = interpreter.interpreter_builder
    wrap(builder, "create_masked_load", functools.partial(guard, False, 0, 1))
    wrap(builder, "create_masked_store", functools.partial(guard, True, 0, 2))
    wrap(builder, "create_atomic_rmw", functools.partial(guard, True, 1, 3))
    wrap(builder, "create_atomic_cas", functools.partial(guard, True, 0, None))


def adapt_numba(cuda: Any) -> None:
    def as_array(value: Any) -> Any:
        if isinstance(value, tuple) and hasattr(value, "_make"):
            return value._make(map(as_array, value))
        return simulator.FakeCUDAArray(as_numpy(value)) if isinstance(value, Buffer) else value

    def launch(run: Any, kernel: Any, *arguments: Any) -> Any:
        if kernel._device or kernel.grid_dim is None or simulator._get_kernel_context():
            return run(kernel, *arguments)
        return run(kernel, *map(as_array, arguments)) if may_launch(kernel.grid_dim, kernel.block_dim) else None

    def to_device(copy: Any, value: Any, *given: Any, **named: Any) -> Any:
        return as_array(value) if isinstance(value, Buffer) else copy(value, *given, **named)

    if not IS_SIMULATED:
        wrap(cuda, "jit", lambda jit, *given, **named: jit(*given, **{"lineinfo": not named.get("debug"), **named}))
        # Numba sets itself up during its first compilation, which can be done before the solution is here.
        cuda.jit("void(float32[::1])")(lambda _: None)
        return
    simulator: Any = inspect.getmodule(type(cuda.jit(lambda: None)))
    wrap(simulator.FakeCUDAKernel, "__call__", launch)
    wrap(cuda, "jit", lambda jit, *given, **named: jit(*given, device=named.get("device", False)))
    wrap(cuda, "to_device", to_device)
    cuda.as_cuda_array = lambda value, sync=True: as_array(value)
    # On a GPU, Numba computes with 64 bits where the simulator's integers would overflow.
    warnings.filterwarnings("error", "overflow encountered in scalar")


def adapt_cupy(compiler: Any) -> None:
    def compile_as_nvcc_does(run: Any, program: Any, options: Any = (), *rest: Any) -> Any:
        # CuPy adds this option to the student's own. It makes some kernels a tenth faster than in C++.
        options = [*options, "-lineinfo"]
        if "-ftz=true" in options:
            options.remove("-ftz=true")
        return run(program, tuple(options), *rest)

    wrap(compiler._NVRTCProgram, "compile", compile_as_nvcc_does)


def import_and_adapt(modules: list[str]) -> None:
    for name in modules:
        importlib.import_module(name)
    for name, adapt in (("triton", adapt_triton), ("numba.cuda", adapt_numba), ("cupy.cuda.compiler", adapt_cupy)):
        if name in sys.modules:
            adapt(sys.modules[name])


def inner_error(error: BaseException) -> Any:
    """Triton wraps an error once for each kernel function that it leaves."""
    cause = error.__cause__
    return cause if not hasattr(error, "node") or hasattr(cause, "node") else None


def line_that_numba_was_typing(error: BaseException, file: str | None) -> int:
    """Some of Numba's messages name no line, but its compiler's variables still hold one."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__) if "typeinfer" in frame.f_code.co_filename]
    places: Any = [
        getattr(frame.f_locals.get(name), "loc", None) for frame in frames for name in ("inst", "constraint")
    ]
    return next((place.line for place in reversed(places) if place and place.filename == file), 0)


def compiler_message(error: Any, solution: types.ModuleType) -> tuple[str, int]:
    """Triton's compiler counts lines from the start of a kernel. The line is 0 if no compiler knows one."""
    if not getattr(error, "src", None) or not hasattr(getattr(error, "node", None), "lineno"):
        return str(error), line_that_numba_was_typing(error, getattr(solution, "__file__", None))
    before, head, _ = inspect.getsource(solution).partition(error.src.split("(")[0] + "(")
    return error.error_message or repr(error.__cause__), before.count("\n") + error.node.lineno if head else 0
