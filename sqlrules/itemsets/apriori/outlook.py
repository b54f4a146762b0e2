"""What the counts of a finished level say about the next one."""

from dataclasses import dataclass
from math import comb

from sqlrules.db.render import snippet, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.limits import Limits, Overflow, subsets_up_to
from sqlrules.transactions.items import FrequentItems
from sqlrules.transactions.local import EncodedBaskets


@dataclass(frozen=True)
class Outlook:
    size: int  # of the next level's itemsets
    families: dict[int, int]  # for each number of siblings, how many parents have that many
    survival: float  # the share of the last level's candidates that were frequent
    free: float  # the share of the last level that is not known to count the same as a subset
    pairs: float  # roughly how often a candidate occurs in a basket, over all candidates

    @property
    def candidates(self) -> int:
        return sum(parents * comb(siblings, 2) for siblings, parents in self.families.items())


def look_ahead(
    session: Session, items: FrequentItems, encoded: EncodedBaskets, level: Scratch, size: int, tried: int
) -> Outlook | None:
    """None if no two itemsets of the level share a parent, which ends the search."""
    rows = session.run(
        sql(
            "itemsets/apriori/families",
            level=level,
            count=items.weights.count_in(snippet("count")),
            parent_count=items.weights.count_in(snippet("parent_count")),
        )
    )
    if not rows:
        return None
    return Outlook(
        size=size + 1,
        families={siblings: parents for siblings, parents, _, _ in rows},
        survival=level.rows / tried,
        free=sum(free for _, _, free, _ in rows) / sum(siblings * parents for siblings, parents, _, _ in rows),
        pairs=sum(pairs for *_, pairs in rows) * encoded.distinct_baskets / encoded.baskets,
    )


def refuse_sure_explosion(session: Session, level: Scratch, outlook: Outlook, limits: Limits, found: int) -> None:
    """Stop now if the counts prove that the levels ahead will pass the limit."""
    room = limits.length - (outlook.size - 2)

    def descendants(siblings: int) -> int:
        return subsets_up_to(siblings, room) - siblings

    if found + sum(parents * descendants(n) for n, parents in outlook.families.items()) <= limits.results:
        return
    for siblings, parents, rank in session.run(sql("itemsets/apriori/sure_siblings", level=level)):
        found += parents * descendants(siblings)
        if found > limits.results:
            raise Overflow(rank)
