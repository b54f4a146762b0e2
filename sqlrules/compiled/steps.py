"""The functions that a kernel may call. They stay plain Python until a kernel is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])

STEPS: list[Callable[..., Any]] = []


def step(function: F) -> F:
    """Register a function as a step, which kernels may call and which is inlined into them."""
    STEPS.append(function)
    return function


# In a kernel, each function below becomes a processor instruction that Numba has no name for.


def bit_count(word: int) -> int:
    return (int(word) % 2**64).bit_count()


def lowest_bit(word: int) -> int:
    """Return the position of the lowest bit that is set. The word must not be 0."""
    return (int(word) & -int(word)).bit_length() - 1


def prefetch(array: NDArray[Any], index: int) -> None:
    """Tell the processor that array[index] will soon be read."""
