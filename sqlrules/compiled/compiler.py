"""Compiling a kernel to machine code. Only this module imports Numba, as the import takes longer than most jobs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numba
from llvmlite import binding, ir
from numba.extending import intrinsic, overload, register_jitable
from numba.np.numpy_support import as_dtype

from sqlrules.compiled import steps
from sqlrules.compiled.environment import this_machine
from sqlrules.compiled.machine_code import MachineCode

NUMBA_VERSION: str = numba.__version__

# Without its runtime, Numba counts no references to arrays, and the code needs nothing of Numba's to run.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


@contextmanager
def _jit_enabled() -> Iterator[None]:
    """Ignore NUMBA_DISABLE_JIT during a block.

    Users set it to debug their own functions, but kernels would take hours as plain Python.
    """
    numba.config.reload_config()  # Otherwise compiling could read the variable again.
    was_disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
    try:
        yield
    finally:
        numba.config.DISABLE_JIT = was_disabled


@_jit_enabled()
def compile_kernel(function: Callable[..., Any], arguments: tuple[Any, ...]) -> MachineCode:
    """Compile a function, with the steps that it calls, for the types of these arguments."""
    for each in steps.STEPS:
        _register(each)
    signature = tuple(map(numba.typeof, arguments))
    dispatcher = numba.njit(function, **_OPTIONS)
    dispatcher.compile(signature)
    compiled = dispatcher.overloads[signature]
    module = binding.parse_assembly(dispatcher.inspect_llvm(signature))
    entry, returned = module.get_function(compiled.fndesc.llvm_func_name), compiled.signature.return_type
    is_tuple = isinstance(returned, numba.types.BaseTuple)
    numbers = list(returned) if is_tuple else [] if returned == numba.void else [returned]
    return MachineCode(
        entry=entry.name,
        parameters=["i64" if each.type.is_pointer else str(each.type) for each in entry.arguments],
        returns="".join(as_dtype(numba.types.unliteral(number)).char for number in numbers),
        code=this_machine().emit_object(module),
    )


@cache
def _register(step: Callable[..., Any]) -> None:
    register_jitable(forceinline=True, **_OPTIONS)(step)


def _bit_count(_: object, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, values: builder.ctpop(values[0])


def _lowest_bit(_: object, word: Any) -> Any:
    never_zero = ir.IntType(1)(1)
    return word(word), lambda _context, builder, _signature, values: builder.cttz(values[0], never_zero)


def _prefetch(_: object, array: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, _signature: object, values: Any) -> None:
        address = builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        # The flags ask for a read, kept in the nearest cache, of data rather than code.
        builder.call(function, [builder.bitcast(address, pointer), flag(0), flag(3), flag(1)])

    return numba.void(array, index), build


def _define(function: Callable[..., Any], build: Callable[..., Any]) -> None:
    """Make kernels run the processor instruction that `build` emits wherever they call `function`."""
    instruction = intrinsic(build)
    options = {"forceinline": True, **_OPTIONS}
    overload(function, jit_options=options, strict=False)(lambda *_: lambda *values: instruction(*values))


_define(steps.bit_count, _bit_count)
_define(steps.lowest_bit, _lowest_bit)
_define(steps.prefetch, _prefetch)
