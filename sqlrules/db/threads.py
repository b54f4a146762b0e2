"""Work on other threads. Python's own pool takes none once the main thread has ended, though the program goes on."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from functools import partial
from typing import Any, TypeVar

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


class Pool(Executor):
    """Runs up to `threads` tasks at once. `submit` waits for a free place, and leaving the block waits for all."""

    def __init__(self, threads: int) -> None:
        self._places = threading.Semaphore(threads)
        self._running: list[Future[Any]] = []

    def submit(self, task: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        self._places.acquire()
        future = in_background(lambda: task(*args, **kwargs))
        future.add_done_callback(lambda _: self._places.release())
        self._running = [*(each for each in self._running if not each.done()), future]
        return future

    def __exit__(self, *_: object) -> None:
        wait(self._running)


def in_parallel(work: Callable[[Part], T], parts: Iterable[Part], threads: int) -> Iterator[T]:
    """The outcome of each part, in order. No further part is begun once the caller stops listening."""
    begun: deque[Future[T]] = deque()
    for part in parts:
        begun.append(in_background(partial(work, part)))
        if len(begun) == threads:
            yield begun.popleft().result()
    yield from (future.result() for future in begun)
