"""Batches that wait in a temporary file."""

import pickle
import tempfile
import threading
from collections.abc import Iterator
from typing import Generic, Self, TypeVar

T = TypeVar("T")


class Spool(Generic[T]):
    """A list of batches that is kept in a temporary file. Several threads may iterate over it at once."""

    def __init__(self) -> None:
        self._file, self._reading = tempfile.TemporaryFile(), threading.Lock()  # noqa: SIM115
        self._places: list[int] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[T]:
        return map(self._read, self._places)

    def append(self, batch: T) -> None:
        """Write a batch to the file. All batches must be appended before any is read."""
        self._places.append(self._file.tell())
        pickle.dump(batch, self._file, pickle.HIGHEST_PROTOCOL)

    def pop(self) -> T:
        return self._read(self._places.pop())

    def _read(self, place: int) -> T:
        with self._reading:
            self._file.seek(place)
            batch: T = pickle.load(self._file)
        return batch
