"""Warn of giant baskets: a few orders so large that much of what was found rests on them."""

from typing import NamedTuple

from sqlrules.db.render import Query, SqlFile, Table, snippet
from sqlrules.db.session import Row, Session
from sqlrules.errors import counted
from sqlrules.options.mining import SearchOptions
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.items import FrequentItems, least_count

SQL = SqlFile("advice/notes")

_FEW_BASKETS = 0.05
_GIANT_SIZE = 50
_MOST = 0.5
_WORTH_LEAVING_OUT = 0.25  # The note needs at least this share of the rules to rest on giant baskets.


class _GiantBaskets(NamedTuple):
    baskets: int
    least_size: int
    share_of_pairs: float


def note_giant_baskets(
    session: Session,
    transactions: Transactions,
    items: FrequentItems,
    itemsets: Table,
    rules: Table | None,
    options: SearchOptions,
) -> None:
    """Add a note if many of the rules, or of the itemsets if there are no rules, owe their support to giant baskets."""
    statistics, catalogue = transactions.statistics, transactions.catalogue
    # The statistics count repeated lines and ancestors too. They only say whether a true count is worth its time.
    if options.max_basket_size or not _giants([(size.lines, size.weight) for size in statistics.sizes]):
        return
    lines = transactions.lines_in_baskets("The note on giant baskets")
    sizes = session.table(SQL.query("distinct_sizes", lines=lines, is_item=catalogue.is_item))
    if not (giants := _giants(session.run(SQL.query("size_histogram", sizes=sizes)))):
        return
    giant_lines = session.table(SQL.query("giant_lines", lines=lines, sizes=sizes, least=giants.least_size))
    what, key = ("rules", "xor(antecedent_key, consequent_key)") if rules else ("itemsets", "key")
    longer = snippet("true" if rules else "len(ids) > 1")
    sample = SQL.query("sampled_itemsets", found=rules or itemsets, key=snippet(key), longer=longer, itemsets=itemsets)
    resting = _share_resting_on(session, giant_lines, items, sample, options)
    if resting < _WORTH_LEAVING_OUT:
        return
    if resting > _MOST and giants.baskets > 1 and session.value(SQL.query("all_alike", giant_lines=giant_lines)):
        session.note(
            f"Most {what} come from one order of {giants.least_size:,} items that occurs {giants.baskets:,} times."
        )
        return
    session.note(
        f"{giants.share_of_pairs:.0%} of all pairs of items come from {counted(giants.baskets, 'giant baskets')} of "
        f"{statistics.baskets:,}, with {giants.least_size:,} items or more. About {round(resting, 1):.0%} of the "
        f"{what} are frequent only through them. max_basket_size={giants.least_size - 1} leaves such baskets out."
    )


def _giants(sizes: list[Row]) -> _GiantBaskets | None:
    """Return the few largest baskets if they hold most pairs of items, and otherwise None.

    `sizes` has rows of (size, baskets), largest first.
    """
    pairs = [baskets * size * (size - 1) for size, baskets in sizes]
    all_pairs, all_baskets = sum(pairs), sum(baskets for _, baskets in sizes)
    giants = their_pairs = 0
    for (size, baskets), more in zip(sizes, pairs, strict=True):
        giants, their_pairs = giants + baskets, their_pairs + more
        if size < _GIANT_SIZE or giants > max(1, _FEW_BASKETS * all_baskets) or giants == all_baskets:
            break
        if their_pairs > _MOST * all_pairs:
            return _GiantBaskets(giants, size, their_pairs / all_pairs)
    return None


def _share_resting_on(
    session: Session, giant_lines: Table, items: FrequentItems, sample: Query, options: SearchOptions
) -> float:
    """Return the share of the sampled itemsets that would not be frequent without the giant baskets."""
    support, count = options.thresholds
    query = SQL.query(
        "resting_on_giants",
        sample=sample,
        giant_lines=giant_lines,
        items=items.table,
        thresholds=items.thresholds,
        min_count=snippet("min_count") if support == "auto" else count,
        for_support=least_count(0.0 if support in ("auto", None) else support, snippet("other_baskets")),
    )
    return float(session.value(query))
