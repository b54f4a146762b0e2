"""Choose thresholds that give enough rules to be worth reading, but not so many that mining is slow.

Pairs alone cannot tell: in dense data a few hundred frequent pairs mean millions of itemsets. So the choice is tried on
the sample, with a small limit that stops a trial early.
"""

from functools import partial
from typing import NamedTuple

from sqlrules.advice.notes import best_confidence, rounded_down
from sqlrules.advice.profile.figures import Rung
from sqlrules.advice.profile.sample import Sample
from sqlrules.advice.trials import most_rules, try_search
from sqlrules.db.session import Session
from sqlrules.itemsets.planner import find_itemsets
from sqlrules.itemsets.search import Search
from sqlrules.options.mining import RuleOptions

_ENOUGH_PAIRS = 1_000
_SOLID_COUNT = 5
_MOST_LONGER_ITEMSETS = 2_000
_MOST_RULES = 30_000


class Suggestion(NamedTuple):
    min_support: float | None
    min_confidence: float = RuleOptions.min_confidence
    max_length: int | None = None


def suggest(session: Session, sample: Sample, ladder: list[Rung]) -> Suggestion:
    """Suggest the lowest support of the ladder whose trial gives few enough rules, or else a limit to pairs."""
    rungs = [rung for rung in ladder if rung.pairs]
    if not rungs:
        # Pairs too many to count are frequent pairs, unless only the sample was too small for them.
        uncounted = [rung for rung in ladder if rung.pairs is None and rung.items > 1]
        return (
            Suggestion(uncounted[0].min_support, max_length=2) if uncounted and not sample.partial else Suggestion(None)
        )
    solid = [rung for rung in rungs if rung.min_count >= _SOLID_COUNT and (rung.pairs or 0) <= _ENOUGH_PAIRS]
    rungs = solid or rungs[:1]
    # The lowest support suits most sparse data, so it goes first. After that, halve the range.
    best, low, high, place = None, 0, len(rungs), len(rungs) - 1
    while low < high:
        if found := _try(session, sample, rungs[place]):
            best, low = found, place + 1
        else:
            high = place
        place = (low + high) // 2
    return best or Suggestion(rungs[0].min_support, max_length=2)


def _try(session: Session, sample: Sample, rung: Rung) -> Suggestion | None:
    """Return a suggestion at this rung's support, or None if that could give too many itemsets or rules."""
    items = sample.items(session, rung.min_support)
    search = Search(items, items.table.rows + (rung.pairs or 0) + _MOST_LONGER_ITEMSETS, engine="apriori")
    itemsets = try_search(partial(find_itemsets, session, sample.transactions), search)
    if not itemsets or most_rules(session, itemsets, least_size=3) > _MOST_RULES:
        return None
    best = best_confidence(session, items, itemsets)
    # Leave room below the best rule, so that it has company, also outside the sample.
    confidence = float(rounded_down(0.8 * (best or 1.0), digits=1))
    return Suggestion(rung.min_support, min(RuleOptions.min_confidence, confidence))
