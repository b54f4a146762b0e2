"""Calling a kernel's machine code. Numba passes a tuple as its members, and an array as its shape and address."""

import ctypes
import struct
import threading
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

import numpy as np

from sqlrules.compiled.machine_code import CacheFile, MachineCode

_NO_OWNER = (0, 0)

_loading = threading.Lock()


class Kernel:
    """A function, with its machine code for each combination of argument types that it has met."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._variants: dict[Hashable, _Variant] = {}

    def __call__(self, *arguments: Any) -> Any:
        numbers: list[Any] = []
        types = _flatten(arguments, numbers)
        if (variant := self._variants.get(types)) is None:
            with _loading:
                if (variant := self._variants.get(types)) is None:  # unless another thread was first
                    variant = self._variants[types] = _Variant(self._machine_code(types, arguments), numbers)
        return variant.call(numbers)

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
        self._new_buffer = ctypes.c_char * (self._returns.size + 8)

    def call(self, numbers: list[Any]) -> Any:
        returned, exception = self._new_buffer(), self._new_buffer()
        if self._entry(returned, exception, *numbers) > 0:
            raise RuntimeError("A kernel failed.")
        values = self._returns.unpack_from(returned)
        return values[0] if len(values) == 1 else values or None


def _flatten(values: tuple[Any, ...], numbers: list[Any]) -> Hashable:
    """Add the numbers that stand for some values in a call. Gives all about them that decides their types in Numba."""
    types: list[Hashable] = [getattr(values, "_fields", None)]
    for value in values:
        if isinstance(value, np.ndarray):
            numbers += (*_NO_OWNER, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides)
            flags = value.flags
            types.append((value.dtype, value.ndim, flags.c_contiguous, flags.f_contiguous))
        elif isinstance(value, tuple):
            types.append(_flatten(value, numbers))
        else:
            numbers.append(value)
            types.append(type(value).__name__)
    return tuple(types)


def _c_type(number: Any) -> Any:
    return ctypes.c_int64 if type(number) is int else np.ctypeslib.as_ctypes_type(np.dtype(type(number)))
