"""The buffers that a solution gets. Their methods have the names that Triton and Numba expect."""

from __future__ import annotations

import ctypes as c
import importlib
import sys
import types
import weakref
from typing import Any

worker = c.CDLL(sys.argv[1])
worker.espgrade_allocate.restype = c.c_void_p


class Buffer:
    """A flat array in the GPU's memory."""

    ndim, is_cuda, flags = 1, True, {"C_CONTIGUOUS": True, "F_CONTIGUOUS": True}

    def __init__(self, address: int, size: int, dtype: str, type_code: str) -> None:
        self._interface = {"data": (address, False), "shape": (size,), "typestr": type_code, "version": 3}
        self.__cuda_array_interface__ = self._interface
        self._address, self._type = address, (dtype, type_code)
        self.size, self.shape, self.strides = size, (size,), (int(type_code[2:]),)
        self.nbytes = size * self.strides[0]
        self.dtype = sys.modules["numpy"].dtype(dtype) if "numpy" in sys.modules and dtype != "bfloat16" else dtype

    def data_ptr(self) -> int:
        return self._address

    def __len__(self) -> int:
        return self.size

    numel = __len__

    def is_contiguous(self) -> bool:
        return True

    def zero_(self) -> Buffer:
        worker.espgrade_clear(c.c_void_p(self._address), c.c_size_t(self.nbytes))
        return self

    def new_empty(self, size: int, dtype: Any = None) -> Buffer:
        chosen = None if dtype is None else importlib.import_module("numpy").dtype(dtype)
        name, type_code = self._type if chosen is None else (chosen.name, chosen.str)
        address = worker.espgrade_allocate(c.c_size_t(size * int(type_code[2:])))
        if not address:
            raise MemoryError(f"There is no room for {size} numbers of type {name}.")
        buffer = Buffer(address, int(size), name, type_code)
        weakref.finalize(buffer, worker.espgrade_free, c.c_void_p(address))
        return buffer

    def new_zeros(self, size: int, dtype: Any = None) -> Buffer:
        return self.new_empty(size, dtype).zero_()

    def clone(self) -> Buffer:
        return self.new_empty(self.size).copy_(self)

    def copy_(self, source: Any) -> Buffer:
        """Takes the numbers of another buffer, or of an array on the host."""
        if not isinstance(source, Buffer):
            source = importlib.import_module("numpy").ascontiguousarray(source, self._type[1])
        elif source._type != self._type:
            raise TypeError(f"copy_ cannot turn {source.dtype} into {self.dtype}.")
        if source.size != self.size:
            raise ValueError(f"copy_ needs {self.size} numbers, and has got {source.size}.")
        address = source.data_ptr() if isinstance(source, Buffer) else source.ctypes.data
        worker.espgrade_copy(c.c_void_p(self._address), c.c_void_p(address), c.c_size_t(self.nbytes))
        return self

    def copy_to_host(self) -> Any:
        array = importlib.import_module("numpy").empty(self.size, self._type[1])
        worker.espgrade_copy(c.c_void_p(array.ctypes.data), c.c_void_p(self._address), c.c_size_t(self.nbytes))
        return array


def as_numpy(buffer: Buffer) -> Any:
    """Only for a buffer that lies in the host's memory after all."""
    view = types.SimpleNamespace(__array_interface__=buffer._interface, owner=buffer)
    return importlib.import_module("numpy").asarray(view)


def host_array(address: int, size: int, dtype: str, type_code: str) -> Any:
    return as_numpy(Buffer(address, size, dtype, type_code))
