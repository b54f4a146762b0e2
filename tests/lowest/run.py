"""Run every_call.py in an empty folder, and fail on any warning.

A warning at exit, or one from an extension's own code, changes no exit status. So anything on stderr is a failure too.
"""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

assert not find_spec("pandas"), "This check is for an environment without pandas. Use `make test-lowest`."
with TemporaryDirectory() as folder:
    settings = os.environ | {"PYTHONWARNINGS": "error", "NUMBA_CACHE_DIR": folder}
    command = [sys.executable, Path(__file__).resolve().with_name("every_call.py")]
    run = subprocess.run(command, cwd=folder, env=settings, stderr=subprocess.PIPE, text=True)
sys.exit(run.stderr or run.returncode)
