"""Calling a kernel's machine code. Numba passes a tuple as its members, and an array as its shape and address."""

import ctypes
import struct
import threading
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

import numpy as np

from sqlrules.compiled.machine_code import CacheFile, MachineCode

_loading = threading.Lock()


class Kernel:
    """A function, with its machine code for each combination of argument types that it has met."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._variants: dict[Hashable, _Variant] = {}

    def __call__(self, *arguments: Any) -> Any:
        numbers: list[Any] = []
        types = _flatten(arguments, numbers)
        if types not in self._variants:
            with _loading:
                if types not in self._variants:  # unless another thread was first
                    self._variants[types] = _Variant(self._machine_code(types, arguments), numbers)
        return self._variants[types].call(numbers)

    def _machine_code(self, types: Hashable, arguments: tuple[Any, ...]) -> MachineCode:
        function = self._function
        name, folder = f"{function.__module__}.{function.__name__}", Path(function.__code__.co_filename).parent
        file = CacheFile(name, repr(types), folder)
        if (compiled := file.read()) is None:
            from sqlrules.compiled.compiler import compile_kernel

            compiled = compile_kernel(function, arguments)
            file.write(compiled)
        return compiled


class _Variant:
    def __init__(self, compiled: MachineCode, numbers: list[Any]) -> None:
        # The first two are where the result goes, and where an exception would.
        parameters = [ctypes.c_void_p, ctypes.c_void_p, *map(_c_type, numbers)]
        assert len(parameters) == compiled.parameters, "Numba has changed how it passes arguments"
        self._engine, address = compiled.link()
        self._entry = ctypes.CFUNCTYPE(ctypes.c_int32, *parameters)(address)
        self._returns = struct.Struct(compiled.returns)

    def call(self, numbers: list[Any]) -> Any:
        returned, exception = ctypes.create_string_buffer(self._returns.size + 8), ctypes.create_string_buffer(8)
        if self._entry(returned, exception, *numbers) > 0:
            raise RuntimeError("A kernel failed.")
        values = self._returns.unpack_from(returned)
        return values[0] if len(values) == 1 else values or None


def _flatten(value: Any, numbers: list[Any]) -> Hashable:
    """Add the numbers that stand for a value in a call. Gives all about it that decides its type in Numba."""
    if isinstance(value, tuple):
        return getattr(value, "_fields", None), *(_flatten(member, numbers) for member in value)
    if isinstance(value, np.ndarray):
        no_owner = (0, 0)
        numbers += (*no_owner, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides)
        return value.dtype, value.ndim, value.flags.c_contiguous, value.flags.f_contiguous
    numbers.append(value)
    return type(value).__name__


def _c_type(number: Any) -> Any:
    return ctypes.c_int64 if type(number) is int else np.ctypeslib.as_ctypes_type(np.dtype(type(number)))
