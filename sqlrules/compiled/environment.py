"""All that shapes a kernel's machine code besides its source: the processor, versions, and Numba's settings."""

import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import llvmlite
import numpy as np
from llvmlite import binding

_SETTINGS_FILE = Path(".numba_config.yaml")  # Numba looks for it in the current folder
# Any other setting is taken to change the code, so that one which a later Numba adds is covered too.
_HARMLESS_SETTINGS = ("NUMBA_CACHE_", "NUMBA_CUDA_", "NUMBA_DISABLE_JIT", "NUMBA_NUM_THREADS", "NUMBA_THREADING_LAYER")


def description() -> str:
    """Return text that differs between any two environments that could compile a kernel differently."""
    return repr((_processor(), _versions(), _numba_settings()))


def this_machine() -> Any:
    """Return LLVM's target machine for the processor that this process runs on."""
    triple, name, features = _processor()
    return binding.Target.from_triple(triple).create_target_machine(name, features, opt=3, jit=True)


@cache
def _processor() -> tuple[str, str, str]:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding.get_process_triple(), binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()


@cache
def _versions() -> tuple[object, ...]:
    """Return the versions of Python, NumPy, llvmlite and Numba.

    Numba's is the text of its version file, because importing Numba or importlib.metadata would slow the start.
    """
    numba = find_spec("numba")
    assert numba and numba.origin, "Numba is not installed."
    numba_version = Path(numba.origin).with_name("_version.py").read_bytes()
    return sys.version_info[:2], np.__version__, llvmlite.__version__, numba_version


def _numba_settings() -> tuple[object, ...]:
    names = [name for name in os.environ if name.startswith("NUMBA_") and not name.startswith(_HARMLESS_SETTINGS)]
    in_file = _SETTINGS_FILE.read_bytes() if os.path.isfile(_SETTINGS_FILE) else None
    return in_file, *((name, os.environ[name]) for name in sorted(names))
