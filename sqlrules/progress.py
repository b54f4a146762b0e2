"""The progress display. It appears on standard error, and only once the work has taken a moment."""

import sys
import time
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.4


class Display:
    def __init__(self, wanted: bool | None) -> None:
        self._live = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._wanted = self._live if wanted is None else wanted
        self._started = time.monotonic()
        self._bar: Progress | None = None
        self._stage = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def show(self, stage: str, done: float | None) -> None:
        if not self._wanted or time.monotonic() - self._started < _QUIET_SECONDS:
            return
        if self._live:
            self._draw(stage, done)
        elif stage != self._stage:
            print(f"{stage}...", file=sys.stderr, flush=True)
        self._stage = stage

    def _draw(self, stage: str, done: float | None) -> None:
        self._bar = bar = self._bar or _start_bar()
        if stage != self._stage:
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.add_task(stage, total=None)
        if done is not None:
            bar.update(bar.task_ids[0], total=1, completed=done)


def _start_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.start()
    return bar
