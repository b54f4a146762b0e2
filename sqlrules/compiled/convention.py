"""Numba's calling convention. It passes a tuple as its members, and an array as its shape and address."""

import ctypes
import struct
from collections.abc import Hashable
from typing import Any

import numpy as np

from sqlrules.compiled.machine_code import MachineCode

_NO_OWNER = (0, 0)


class LinkedKernel:
    """Machine code that is ready to be called with numbers of the same types as these."""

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
    """Add the numbers that stand for some values in a call. Gives all about them that decides their types in Numba."""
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
    """The C types of a call. The first two are where the result goes, and where an exception would."""
    return [ctypes.c_void_p, ctypes.c_void_p, *map(_c_type, numbers)]


def _c_type(number: Any) -> Any:
    return ctypes.c_int64 if type(number) is int else np.ctypeslib.as_ctypes_type(np.dtype(type(number)))
