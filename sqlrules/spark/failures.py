"""Turn Spark's errors into errors that name the cause and the way out."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from py4j.protocol import Py4JError  # type: ignore[import-untyped]
from pyspark.errors import PySparkException

from sqlrules.errors import SqlRulesError
from sqlrules.version import __version__

INSTALL_ON_EXECUTORS = (
    f'Install sqlrules {__version__} in their Python, as on the driver: pip install ".[spark]" in a clone'
)

_MISSING = re.compile(r"No module named '(sqlrules|duckdb|llvmlite|numba|numpy|pandas|pyarrow|sqlglot)\b")
_STACK_LINE = re.compile(r"\s+at |\s+\.\.\. \d+ more|Driver stacktrace|JVM stacktrace")


class SnapshotLost(Exception):
    """Part of what `Cluster.keep` stored is gone."""


@contextmanager
def explained_failures() -> Iterator[None]:
    """Raise a Spark error inside the block as `SnapshotLost` if stored data is gone, and else as `SqlRulesError`."""
    try:
        yield
    except (PySparkException, Py4JError) as error:
        message = str(error)
        if "CHECKPOINT_RDD_BLOCK_ID_NOT_FOUND" in message:
            raise SnapshotLost from error
        if missing := _MISSING.search(message):
            raise SqlRulesError(f"Spark's executors lack {missing[1]}. {INSTALL_ON_EXECUTORS}") from error
        raise SqlRulesError(f"Spark failed: {cause(error)}") from error


def cause(error: Exception) -> str:
    """Return an error's message without the JVM's stack trace, and without the plan that follows an analysis error."""
    lines = str(error).split(";\n")[0].splitlines()
    return "\n".join(line for line in lines if line.strip() and not _STACK_LINE.match(line)).strip()
