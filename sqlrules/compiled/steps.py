"""What a kernel may call. These stay plain functions until a kernel is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])

STEPS: list[Callable[..., Any]] = []


def step(function: F) -> F:
    """A part of a kernel."""
    STEPS.append(function)
    return function


# Three instructions of the processor that Numba has no name for.


def bit_count(word: int) -> int:
    return (int(word) % 2**64).bit_count()


def lowest_bit(word: int) -> int:
    """The place of the lowest bit that is set, in a word that is not 0."""
    return (int(word) & -int(word)).bit_length() - 1


def prefetch(array: NDArray[Any], index: int) -> None:
    """A hint that array[index] will soon be read."""
