"""Checking that Numba passes arguments as convention.py expects. A wrong guess would crash, or count wrongly."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from sqlrules.compiled.compiler import NUMBA_VERSION, compile_kernel
from sqlrules.compiled.convention import LinkedKernel, flatten, parameter_types
from sqlrules.compiled.machine_code import MachineCode
from sqlrules.errors import SqlRulesError

_LLVM_FLOATS = {ctypes.c_float: "float", ctypes.c_double: "double"}


def verified_kernel(function: Callable[..., Any], arguments: tuple[Any, ...]) -> MachineCode:
    """Compile a kernel, or refuse if it could not be called safely."""
    _try_known_answer()
    return _with_expected_parameters(function, arguments)[0]


def _with_expected_parameters(
    function: Callable[..., Any], arguments: tuple[Any, ...]
) -> tuple[MachineCode, list[Any]]:
    """Compile a kernel and check its parameter types. Return its code and the flattened arguments."""
    compiled, numbers = compile_kernel(function, arguments), list[Any]()
    flatten(arguments, numbers)
    if compiled.parameters != list(map(_llvm_type, parameter_types(numbers))):
        raise _unknown_convention()
    return compiled, numbers


@cache
def _try_known_answer() -> None:
    """Call a trial kernel, to check what types cannot show: the order of an array's fields and of the results."""
    arguments = np.arange(15, dtype=np.int32).reshape(3, 5), (np.int32(7), 0.5), True
    compiled, numbers = _with_expected_parameters(_echo, arguments)
    if LinkedKernel(compiled, numbers).call(numbers) != _echo(*arguments):
        raise _unknown_convention()


def _echo(matrix: Any, pair: tuple[Any, float], flag: bool) -> tuple[Any, ...]:
    return flag, matrix[2, 1], pair[1], pair[0], matrix.size, matrix.shape[0], matrix.shape[1], matrix.strides[0]


def _llvm_type(c_type: Any) -> str:
    return _LLVM_FLOATS.get(c_type, f"i{8 * ctypes.sizeof(c_type)}")


def _unknown_convention() -> SqlRulesError:
    return SqlRulesError(
        f"Numba {NUMBA_VERSION} passes arguments in a way that this release of sqlrules does not know. "
        "Run `pip check`, and install a version of Numba that sqlrules allows."
    )
