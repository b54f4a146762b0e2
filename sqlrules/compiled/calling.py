"""Calling a kernel: its machine code is read from the cache, or else compiled, on the first call."""

import threading
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

from sqlrules.compiled.convention import LinkedKernel, flatten
from sqlrules.compiled.machine_code import CacheFile, MachineCode

_loading = threading.Lock()


class Kernel:
    """A function, with its machine code for each combination of argument types that it has met."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._variants: dict[Hashable, LinkedKernel] = {}

    def __call__(self, *arguments: Any) -> Any:
        numbers: list[Any] = []
        types = flatten(arguments, numbers)
        if (variant := self._variants.get(types)) is None:
            with _loading:
                if (variant := self._variants.get(types)) is None:  # Another thread may have loaded it meanwhile.
                    variant = self._variants[types] = LinkedKernel(self._machine_code(types, arguments), numbers)
        return variant.call(numbers)

    def _machine_code(self, types: Hashable, arguments: tuple[Any, ...]) -> MachineCode:
        function = self._function
        name, folder = f"{function.__module__}.{function.__name__}", Path(function.__code__.co_filename).parent
        file = CacheFile(name, repr(types), folder)
        if (compiled := file.read()) is None:
            from sqlrules.compiled.verification import verified_kernel  # Numba is slow to import

            compiled = verified_kernel(function, arguments)
            file.write(compiled)
        return compiled
