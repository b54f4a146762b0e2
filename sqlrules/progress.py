"""The progress display. It appears on standard error or below a notebook's cell, once the work has taken a moment."""

import sys
import time
from typing import Self

_QUIET_SECONDS = 0.4


class Display:
    """A context manager that shows progress as a bar, as a line in a notebook or as lines in a log.

    If `wanted` is None, progress is shown only in a terminal or a notebook.
    """

    def __init__(self, wanted: bool | None) -> None:
        self._kind = _kind_of_display()
        self._wanted = self._kind is not _Lines if wanted is None else wanted
        self._started = time.monotonic()
        self._shown: _Lines | _Bar | _CellOutput | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown:
            self._shown.close()

    def show(self, stage: str, done: float | None) -> None:
        """Show the current stage, and the fraction of it that is done if known.

        Nothing is shown in the first moment.
        """
        if self._wanted and time.monotonic() - self._started >= _QUIET_SECONDS:
            self._shown = self._shown or self._kind()
            self._shown.update(stage, done)


def _kind_of_display() -> "type[_Lines | _Bar | _CellOutput]":
    if "ipykernel" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel"):
        return _CellOutput
    return _Bar if sys.stderr is not None and sys.stderr.isatty() else _Lines


class _Lines:
    """A display for a log, which prints one line for each stage."""

    def __init__(self) -> None:
        self._stage = ""

    def update(self, stage: str, done: float | None) -> None:
        if stage != self._stage:
            print(f"{stage}...", file=sys.stderr, flush=True)
        self._stage = stage

    def close(self) -> None:
        pass


class _Bar:
    """A display for a terminal, which draws a progress bar and removes it at the end."""

    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
        self._bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._bar.start()
        self._stage = ""

    def update(self, stage: str, done: float | None) -> None:
        if stage != self._stage:
            for task in self._bar.task_ids:
                self._bar.remove_task(task)
            self._bar.add_task(stage, total=None)
        if done is not None:
            self._bar.update(self._bar.task_ids[0], total=1, completed=done)
        self._stage = stage

    def close(self) -> None:
        self._bar.stop()


class _CellOutput:
    """A display for a notebook, which rewrites one line. The bar of rich would need ipywidgets there."""

    def __init__(self) -> None:
        self._line = ""
        self._output = sys.modules["IPython"].display.display({"text/plain": ""}, raw=True, display_id=True)

    def update(self, stage: str, done: float | None) -> None:
        self._write(f"{stage}..." if done is None else f"{stage}: {done:.0%}")

    def close(self) -> None:
        self._write("")

    def _write(self, line: str) -> None:
        if line != self._line:
            self._output.update({"text/plain": line}, raw=True)
        self._line = line
