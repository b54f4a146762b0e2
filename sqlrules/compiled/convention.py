"""Numba's calling convention. It passes a tuple as its members, and an array as its shape and address."""

import ctypes
import struct
from collections.abc import Hashable
from typing import Any

import numpy as np

from sqlrules.compiled.machine_code import MachineCode

_NO_OWNER = (0, 0)


class LinkedKernel:
    """A kernel's machine code, loaded into the process and ready to be called with flattened arguments."""

    def __init__(self, compiled: MachineCode, numbers: list[Any]) -> None:
        self._engine, address = compiled.link()
        self._entry = ctypes.CFUNCTYPE(ctypes.c_int32, *parameter_types(numbers))(address)
        self._returns = struct.Struct(compiled.returns)
        self._new_buffer = ctypes.c_char * (self._returns.size + 8)

    def call(self, numbers: list[Any]) -> Any:
        returned, exception = self._new_buffer(), self._new_buffer()
        if self._entry(returned, exception, *numbers) > 0:
            raise RuntimeError("A kernel failed.")
        values = self._returns.unpack_from(returned)
        return values[0] if len(values) == 1 else values or None


def flatten(values: tuple[Any, ...], numbers: list[Any]) -> Hashable:
    """Append to `numbers` the plain numbers by which Numba passes `values`.

    Return a key that tells apart any arguments to which Numba gives different types.
    """
    types: list[Hashable] = [getattr(values, "_fields", None)]
    for value in values:
        if isinstance(value, np.ndarray):
            numbers += (*_NO_OWNER, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides)
            flags = value.flags
            types.append((value.dtype, value.ndim, flags.c_contiguous, flags.f_contiguous))
        elif isinstance(value, tuple):
            types.append(flatten(value, numbers))
        else:
            numbers.append(value)
            types.append(type(value).__name__)
    return tuple(types)


def parameter_types(numbers: list[Any]) -> list[Any]:
    """Return the C types of a call's parameters. The first two are the addresses for a result and an exception."""
    return [ctypes.c_void_p, ctypes.c_void_p, *map(_c_type, numbers)]


def _c_type(number: Any) -> Any:
    return ctypes.c_int64 if type(number) is int else np.ctypeslib.as_ctypes_type(np.dtype(type(number)))
