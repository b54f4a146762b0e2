"""A search for each consequent, for rules that have one item on the right, where all itemsets would be too many.

A basket's weight holds two counts: in the high bits if it has the consequent, and else in the low ones. One search then
finds the antecedents that are frequent with the consequent, each with its hits and its counterexamples. An item that
removes no counterexample makes a rule redundant, and all its specialisations too (Li, 2006). So the antecedents of
non-redundant rules are among the generators of the low bits.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from sqlrules.compiled import Records
from sqlrules.db.arrow import from_numpy
from sqlrules.db.render import SqlFile
from sqlrules.db.session import Scratch, Session
from sqlrules.db.threads import in_parallel
from sqlrules.itemsets.fpgrowth import parallel
from sqlrules.itemsets.fpgrowth.batches import Baskets, from_lists
from sqlrules.itemsets.fpgrowth.engine import load_kernels
from sqlrules.itemsets.fpgrowth.found import ALL, GENERATORS, SearchSettings, join_found
from sqlrules.itemsets.fpgrowth.ranked_items import RankedItems, read_ranked_items
from sqlrules.itemsets.fpgrowth.tree import Tree
from sqlrules.itemsets.limits import Overflow
from sqlrules.itemsets.search import Consequents, Search
from sqlrules.transactions.local import EncodedBaskets

SQL = SqlFile("itemsets/by_consequent")

_BATCH_BASKETS = 1 << 14
_HIT = 1 << 32
_ROUNDING = 1 - 1e-9  # This leaves a margin for rounding, because the rules' confidence is tested exactly later.


def itemsets_for(session: Session, search: Search, wanted: Consequents, encoded: EncodedBaskets) -> Scratch:
    """Return a table of the single items, and of the antecedents and whole itemsets of the wanted rules."""
    ranked = read_ranked_items(session, search, encoded.line_count)
    kind = GENERATORS if wanted.non_redundant else ALL
    load_kernels(session, kind)
    settings = ranked.settings._replace(keep=kind, compared_bits=_HIT - 1)
    with session.stream(encoded.as_lists(), _BATCH_BASKETS) as batches:
        baskets = list(from_lists(session.until_cancelled(batches)))
    consequents = session.run(SQL.query("consequents", consequents=wanted.table, max_length=search.depth))
    searcher = _AntecedentSearch(session, ranked, baskets, settings, wanted.min_confidence)

    parts: list[Records] = []
    for found in in_parallel(searcher.find, consequents, session.resources.threads):
        session.report("FP-growth: searching for each consequent", len(parts) / len(consequents))
        parts.append(found)
        if sum(map(len, parts)) > search.max_results:
            raise Overflow(int(found[0]["item"]))
    ranks = np.repeat(np.array([rank for rank, *_ in consequents], np.int32), list(map(len, parts)))
    decoded = pa.concat_tables(parallel.decode([join_found(parts)], ranked.decoder, session.resources.threads))
    antecedents = session.register("antecedents", decoded.append_column("consequent", from_numpy(ranks)))
    query = SQL.query(
        "itemsets_of_rules", antecedents=antecedents, items=search.items.table, singles=wanted.singles, hit=_HIT
    )
    itemsets = session.table(query)
    session.drop(antecedents)
    return itemsets


@dataclass(frozen=True)
class _AntecedentSearch:
    session: Session
    ranked: RankedItems
    baskets: list[Baskets]
    settings: SearchSettings
    min_confidence: float

    def find(self, consequent: tuple[int, int, int]) -> Records:
        """Find the antecedents of one consequent, given as its rank, min_count and max_length.

        An antecedent whose rule is not confident gets a count of 0.
        """
        rank, min_count, max_length = consequent
        segments = self.ranked.decoder.segments
        tree = Tree(1, len(segments) - 1)
        for offsets, ranks, weights in self.baskets:
            is_consequent = ranks == rank
            hits = np.logical_or.reduceat(is_consequent, offsets[:-1])
            in_segment = segments[ranks[offsets[:-1]]] == segments[rank]
            tree.add(offsets, ranks * ~is_consequent, weights * np.where(hits, _HIT, in_segment))
        min_counts = np.full(len(segments), min_count * _HIT)
        settings = self.settings._replace(min_counts=min_counts, max_length=max_length - 1)
        found = join_found(parallel.mine_tree(tree, settings, settings.max_results, 1, self._check_cancelled))
        hits, counterexamples = np.divmod(found["count"], _HIT)
        found["count"] *= hits >= self.min_confidence * _ROUNDING * (hits + counterexamples)
        return found

    def _check_cancelled(self, _done: float) -> None:
        self.session.check_cancelled()
