"""python -m benchmarks [SUITE[:WORKLOAD,...] ...]"""

import importlib
import logging
import os
import pkgutil
import platform
import sys
from importlib.metadata import version

from benchmarks import suites

known = [module.name for module in pkgutil.iter_modules(suites.__path__)]
requests = [argument.partition(":") for argument in sys.argv[1:] or ["peers"]]
if any(name not in known for name, _, _ in requests):
    raise SystemExit(f"Usage: {__doc__}\nThe suites are: {', '.join(known)}.")

logging.disable(logging.WARNING)
libraries = ", ".join(f"{name} {version(name)}" for name in ("sqlrules", "duckdb", "numba"))
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {libraries}")
for name, _, only in requests:
    importlib.import_module(f"benchmarks.suites.{name}").run(*filter(None, only.split(",")))
