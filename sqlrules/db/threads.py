"""Running work on other threads.

Python's own thread pool cannot serve: it refuses work once the main thread has ended, even if the program goes on.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

T = TypeVar("T")
Part = TypeVar("Part")


def in_background(work: Callable[[], T], future: Future[T] | None = None) -> Future[T]:
    """Start work on a thread that does not keep the process alive."""
    outcome: Future[T] = future or Future()

    def run() -> None:
        try:
            if outcome.set_running_or_notify_cancel():
                outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="sqlrules", daemon=True).start()
    return outcome


def in_parallel(work: Callable[[Part], T], parts: Iterable[Part], threads: int) -> Iterator[T]:
    """Run `work` on each part, on up to `threads` threads, and yield the results in order.

    No further part is started once the caller stops iterating.
    """
    begun: deque[Future[T]] = deque()
    for part in parts:
        begun.append(in_background(partial(work, part)))
        if len(begun) == threads:
            yield begun.popleft().result()
    yield from (future.result() for future in begun)
