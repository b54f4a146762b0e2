"""Work on other threads. Python's own pool takes none once the main thread has ended, though the program goes on."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, wait
from typing import Any, TypeVar

T = TypeVar("T")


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
