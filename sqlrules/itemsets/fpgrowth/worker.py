"""One thread's search of one tree: calling a kernel until its buffers are large enough."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sqlrules.compiled import Ints, Records
from sqlrules.itemsets.fpgrowth.condensed import condense_items
from sqlrules.itemsets.fpgrowth.found import ALL, FOUND, FOUND_FULL, TOO_MANY, WORKSPACE_FULL, SearchSettings
from sqlrules.itemsets.fpgrowth.growth import mine_items
from sqlrules.itemsets.fpgrowth.projection import allocate_projections
from sqlrules.itemsets.fpgrowth.tree import LinkedTree
from sqlrules.itemsets.fpgrowth.workspace import allocate
from sqlrules.itemsets.limits import Overflow

_FIRST_BUFFER = 1 << 18  # This must be a power of two, because hash tables take their size from it.


class Worker:
    """One thread's search of a tree, with its own buffers. The search ends early once cancelled[0] is set."""

    def __init__(self, tree: LinkedTree, settings: SearchSettings, cancelled: Ints) -> None:
        self._tree, self._constraints, self._cancelled = tree, settings, cancelled
        self._kernel: Callable[..., tuple[int, int, int]] = mine_items if settings.keep == ALL else condense_items
        self._full_buffers: list[Records] = []
        self._buffer, self._used = np.empty(_FIRST_BUFFER, FOUND), 0
        self._allocate_workspace(_FIRST_BUFFER)

    @property
    def found(self) -> list[Records]:
        return [*self._full_buffers, self._buffer[: self._used]]

    def mine(self, items: Ints, room: int) -> int:
        """Find the itemsets whose rarest item is one of `items`. Return how many, or raise Overflow beyond `room`."""
        added = 0
        while len(items) and not self._cancelled[0]:
            free = self._buffer[self._used :][: room - added]
            status, done, size = self._kernel(self._tree, items, self._constraints, self._work, free, self._cancelled)
            if status == TOO_MANY or (status == FOUND_FULL and len(free) == room - added):
                raise Overflow(int(items[done]))
            items, added, self._used = items[done:], added + size, self._used + size
            if status == FOUND_FULL:  # Pages that are never touched cost no memory.
                self._full_buffers.append(self._buffer[: self._used])
                self._buffer, self._used = np.empty(min(room, 128 * len(self._buffer)), FOUND), 0
            if status == WORKSPACE_FULL:
                self._allocate_workspace(4 * self._workspace_size)
        return added

    def _allocate_workspace(self, size: int) -> None:
        make = allocate if self._constraints.keep == ALL else allocate_projections
        self._work: Any = make(size, len(self._tree.totals))
        self._workspace_size = size
