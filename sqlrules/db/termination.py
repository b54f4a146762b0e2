"""Tidying up before SIGTERM or SIGHUP ends the process."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


class Terminated(KeyboardInterrupt):
    """The exception that unwinds the main thread, as Ctrl-C does, when a signal tells the process to end."""


@contextmanager
def tidy_termination() -> Iterator[None]:
    """Let the block unwind before a signal ends the process. The process then ends by that same signal.

    A signal that the program handles or ignores is left to it. Only the main thread can hear signals.
    """
    is_main = threading.current_thread() is threading.main_thread()
    unhandled = [each for each in _ENDING_SIGNALS if is_main and signal.getsignal(each) is signal.SIG_DFL]
    received: list[int] = []

    def unwind(number: int, _: object) -> None:
        if not received:  # A repeated signal must not cut the tidying short.
            received.append(number)
            raise Terminated

    try:
        for each in unhandled:
            signal.signal(each, unwind)
        yield
    finally:
        for each in unhandled:
            signal.signal(each, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
