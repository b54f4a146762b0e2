"""FP-growth on DuckDB's baskets: mine each tree, and store what was found."""

from functools import partial

from sqlrules.db.job import interruptibly
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.fpgrowth import building, parallel
from sqlrules.itemsets.fpgrowth.ranked_items import read_ranked_items
from sqlrules.itemsets.search import Search, as_candidates, as_itemsets
from sqlrules.transactions.local import EncodedBaskets


def fpgrowth(session: Session, search: Search, encoded: EncodedBaskets) -> Scratch:
    """Run a search with FP-growth, and return the table of the itemsets that it found."""
    ranked = read_ranked_items(session, search, encoded.line_count)
    load_kernels(session, ranked.settings.keep)
    threads, itemsets = session.resources.threads, None
    for tree in building.trees(session, encoded, ranked):
        stage = f"FP-growth: mining items {tree.first:,} to {tree.last:,} of {search.items.table.rows:,}"
        room = search.room - (itemsets.rows if itemsets else 0)
        found = parallel.mine_tree(tree, ranked.settings, room, threads, partial(session.report, stage))
        tree.release()
        for batches in parallel.decode(found, ranked.decoder, threads):
            itemsets = store_itemsets(session, search, itemsets, batches)
    assert itemsets
    return itemsets


def store_itemsets(session: Session, search: Search, itemsets: Scratch | None, batches: object) -> Scratch:
    """Append decoded batches to the table `itemsets`, or store them in a new table if that is None."""
    decoded = session.register("decoded", batches)
    rows = (as_candidates if search.can_be_direct else as_itemsets)(decoded, search.items)
    itemsets = session.append(itemsets, rows)
    session.drop(decoded)
    return itemsets


def load_kernels(session: Session, keep: int) -> None:
    session.report("Loading FP-growth (the first time, it is compiled, which takes a few seconds)")
    interruptibly(session, partial(parallel.warm_up, keep))
