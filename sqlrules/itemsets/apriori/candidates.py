"""Sizing up Apriori's next level from the prefix classes of the last, before any candidate is formed."""

from dataclasses import dataclass
from math import comb

from sqlrules.db.render import SqlFile, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.limits import Overflow, subsets_up_to
from sqlrules.itemsets.search import Search
from sqlrules.transactions.local import EncodedBaskets

SQL = SqlFile("itemsets/apriori/levels")


@dataclass(frozen=True)
class Candidates:
    """Figures about the next level's candidates, from which the cost of counting them is estimated."""

    size: int  # Each candidate has this many items.
    class_sizes: dict[int, int]  # This maps a number of members to how many prefix classes have that many.
    frequent_share: float  # This share of the last level's candidates proved frequent.
    generator_share: float  # This share of the itemsets that are joined may be generators.
    occurrences: float  # This estimates how often the candidates occur in baskets, in total.

    @property
    def count(self) -> int:
        return sum(classes * comb(members, 2) for members, classes in self.class_sizes.items())


def next_candidates(
    session: Session, search: Search, encoded: EncodedBaskets, levels: list[Scratch], tried: int
) -> Candidates | None:
    """Describe the next level's candidates, or return None if the search is over.

    `tried` is how many candidates the last level had.
    """
    level, size, in_baskets = levels[-1], len(levels) + 1, search.items.weights.count_in
    if level.rows < size or size > search.depth:
        return None
    count, prefix_count = in_baskets(snippet("count")), in_baskets(snippet("prefix_count"))
    rows = session.run(SQL.query("class_sizes", level=level, count=count, prefix_count=prefix_count))
    if not rows:
        return None
    members, classes, generators, pairs = zip(*rows, strict=True)
    class_sizes = dict(zip(members, classes, strict=True))
    return Candidates(
        size,
        class_sizes,
        frequent_share=level.rows / tried,
        generator_share=sum(generators) / sum(members * classes for members, classes in class_sizes.items()),
        occurrences=sum(pairs) * encoded.distinct_baskets / encoded.baskets,
    )


def refuse_sure_overflow(session: Session, search: Search, levels: list[Scratch], candidates: Candidates) -> None:
    """Stop now if the counts prove that the levels ahead will pass `max_results`."""
    if search.items.conflicts:  # With conflicts, a combination may be frequent and yet not be found.
        return
    found, prefix_size = sum(level.rows for level in levels), len(levels) - 1

    def combinations(members: int) -> int:
        return subsets_up_to(members, search.depth - prefix_size) - members

    at_most = sum(classes * combinations(members) for members, classes in candidates.class_sizes.items())
    if found + at_most <= search.max_results:
        return
    for members, classes, rank in session.run(SQL.query("surely_frequent", level=levels[-1])):
        found += classes * combinations(members)
        if found > search.max_results:
            raise Overflow(rank)
