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
from sqlrules.itemsets.fpgrowth import feed, mining
from sqlrules.itemsets.fpgrowth.engine import BATCH_BASKETS, load_kernels
from sqlrules.itemsets.fpgrowth.found import ALL, GENERATORS, Constraints, join_found
from sqlrules.itemsets.fpgrowth.ranked_items import RankedItems, read_ranked_items
from sqlrules.itemsets.fpgrowth.tree import Tree
from sqlrules.itemsets.limits import Overflow
from sqlrules.itemsets.search import Consequents, Search
from sqlrules.transactions.local import EncodedBaskets

SQL = SqlFile("itemsets/by_consequent")

_HIT = 1 << 32
_ROUNDING = 1 - 1e-9  # the rules' own test of confidence comes later


def itemsets_for(session: Session, search: Search, wanted: Consequents, encoded: EncodedBaskets) -> Scratch:
    """The single items, and the antecedents and whole itemsets of the rules that are wanted."""
    ranked = read_ranked_items(session, search, encoded.line_count)
    kind = GENERATORS if wanted.non_redundant else ALL
    load_kernels(session, kind)
    constraints = ranked.constraints._replace(max_length=search.depth - 1, keep=kind, compared_bits=_HIT - 1)
    with session.stream(encoded.as_lists(), BATCH_BASKETS) as batches:
        baskets = list(feed.from_lists(session.until_cancelled(batches)))
    consequents = session.run(SQL.query("consequents", consequents=wanted.table))
    searcher = _AntecedentSearch(session, ranked, baskets, constraints, wanted.min_confidence)

    parts, room = list[Records](), search.max_results
    for (rank, _), found in zip(
        consequents, in_parallel(searcher.find, consequents, session.resources.threads), strict=True
    ):
        session.report("FP-growth: searching for each consequent", len(parts) / len(consequents))
        parts.append(found)
        if (room := room - len(found)) < 0:
            raise Overflow(rank)
    ranks = np.repeat(np.array([rank for rank, _ in consequents], np.int32), list(map(len, parts)))
    decoded = pa.concat_tables(mining.decode(join_found(parts), ranked.decoder, session.resources.threads))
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
    baskets: list[feed.Baskets]
    constraints: Constraints
    min_confidence: float

    def find(self, consequent: tuple[int, int]) -> Records:
        """For a rank and a least count, the antecedents. Those of no confident rule have a count of 0."""
        rank, min_count = consequent
        segments = self.ranked.decoder.segments
        tree = Tree(1, len(segments) - 1)
        for offsets, ranks, weights in self.baskets:
            is_consequent = ranks == rank
            hits = np.logical_or.reduceat(is_consequent, offsets[:-1])
            in_segment = segments[ranks[offsets[:-1]]] == segments[rank]
            tree.add(offsets, ranks * ~is_consequent, weights * np.where(hits, _HIT, in_segment))
        constraints = self.constraints._replace(min_counts=np.full(len(segments), min_count * _HIT))
        found = mining.mine_tree(
            tree, constraints, constraints.max_results, 1, lambda _: self.session.check_cancelled()
        )
        hits, counterexamples = np.divmod(found["count"], _HIT)
        found["count"] *= hits >= self.min_confidence * _ROUNDING * (hits + counterexamples)
        return found
