"""Filling, mining and decoding one tree on several threads, wherever its baskets came from."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, wait
from functools import cache, partial
from itertools import islice

import numpy as np
import pyarrow as pa

from sqlrules.compiled import Ints, Records
from sqlrules.db.threads import in_background, in_parallel
from sqlrules.itemsets.fpgrowth import decoding
from sqlrules.itemsets.fpgrowth.batches import Baskets
from sqlrules.itemsets.fpgrowth.decoding import Decoder
from sqlrules.itemsets.fpgrowth.found import SearchSettings
from sqlrules.itemsets.fpgrowth.tree import Tree
from sqlrules.itemsets.fpgrowth.worker import Worker
from sqlrules.itemsets.limits import Overflow

_CHUNKS_PER_THREAD = 32
_POLL_SECONDS = 0.05
_MOST_PER_TREE = 2**31 - 1  # Found itemsets point to one another with 32 bits.


def fill_tree(tree: Tree, batches: Iterable[Baskets], threads: int) -> Iterator[int]:
    """Add batches to a tree while the next ones are being read, and yield the number of lines in each."""

    def add(baskets: Baskets) -> int:
        tree.add(*baskets)
        return len(baskets[1])

    return in_parallel(add, batches, threads)


def mine_tree(
    tree: Tree, settings: SearchSettings, room: int, threads: int, report: Callable[[float], None]
) -> list[Records]:
    """Return the itemsets of a tree's items, or raise Overflow if there are more than `room`.

    `report` is called with the fraction that is done, and may raise to stop the work.
    """
    linked, cancelled, room = tree.link(), np.zeros(1, np.int32), min(room, _MOST_PER_TREE)
    chunks: queue.SimpleQueue[Ints] = queue.SimpleQueue()
    # Rare items come first, because on dense data they take longest. They are dealt out in turn to even the load.
    items = np.arange(tree.last, tree.first - 1, -1, dtype=np.int32)
    chunk_count = min(len(items), threads * _CHUNKS_PER_THREAD)
    for chunk in range(chunk_count):
        chunks.put(items[chunk::chunk_count].copy())
    workers = [Worker(linked, settings, cancelled) for _ in range(min(threads, chunk_count))]
    lock = threading.Lock()

    def work(worker: Worker) -> None:
        nonlocal room
        while True:
            try:
                chunk = chunks.get_nowait()
            except queue.Empty:
                return
            added = worker.mine(chunk, room)
            with lock:
                if added > room:
                    raise Overflow(int(worker.found[-1][-1]["item"]))
                room -= added

    running = {in_background(partial(work, worker)) for worker in workers}
    try:
        while running:
            done, running = wait(running, _POLL_SECONDS, FIRST_EXCEPTION)
            for future in done:
                future.result()
            report(1 - chunks.qsize() / chunk_count)
    finally:
        cancelled[0] = 1
        wait(running)
    return [part for worker in workers for part in worker.found]


def decode(found: list[Records], decoder: Decoder, threads: int, batches: int = 8) -> Iterator[pa.Table]:
    """Yield the found itemsets as Arrow tables of up to `batches` batches each. There is at least one table."""
    places = [(part, start) for part in found for start in range(0, len(part), decoding.BATCH_ITEMSETS)]
    decoded = in_parallel(lambda place: decoder.decode(*place), places or [(found[0], 0)], threads)
    while some := list(islice(decoded, batches)):
        yield pa.Table.from_batches(some)


@cache
def warm_up(keep: int) -> None:
    """Load the kernels, or compile them, by mining one basket."""
    ints, longs = np.arange(3, dtype=np.int32), np.ones(3, np.int64)
    tree = Tree(1, 1)
    tree.add(ints[:2], ints[1:], longs[:1])
    settings = SearchSettings(longs, longs, ints[:0], max_length=1, max_results=1, keep=keep)
    worker = Worker(tree.link(), settings, ints[:1])
    worker.mine(ints[1:2], 1)
    Decoder(ints, longs, ints).decode(worker.found[0], 0)
