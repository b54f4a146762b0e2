"""Find the quantity, the buyer and the time. Each is the column that plainly is one, and otherwise none."""

import re
from collections.abc import Hashable, Sequence
from statistics import median

from sqlrules.sources.columns import names
from sqlrules.sources.columns.sample import (
    NEARLY_ALL,
    SampledRows,
    Values,
    are_equivalent,
    follows_from,
    given,
    numbers,
)

_DAY = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d)|(19|20)\d\d[01]\d[0-3]\d(?!\d)"
    r"|\d\d?[- ][^\W\d]{3,9},?[- ]\d{2,4}|[^\W\d]{3,9} \d\d?,? \d{2,4}"
)
_CLOCK = re.compile(r"\d\d?:\d\d(:\d\d(\.\d+)?)?( [ap]m)?", re.IGNORECASE)
_USUAL_QUANTITY = 3  # A column with a doubtful name is a quantity only if its median is at most this.
# So few values among so many baskets are kinds of customer, such as "Member" and "Guest", rather than buyers.
_FEWEST_BUYERS, _ENOUGH_BASKETS = 5, 50


def find_quantity(sample: SampledRows) -> str | None:
    """Return the column of numbers that says how many of the item a line has."""
    for group in names.candidates("quantity", sample.columns):
        fitting = [name for name in group if _holds_quantities(sample, name)]
        if fitting:
            return fitting[0] if all(sample[name] == sample[fitting[0]] for name in fitting) else None
    return None


def find_customer(sample: SampledRows, baskets: Sequence[Hashable]) -> str | None:
    """Return the column that names the buyer. It has one value throughout a basket."""
    for group in names.candidates("customer", sample.columns):
        fitting = [name for name in group if _holds_buyers(sample[name], baskets)]
        if fitting:
            return fitting[0] if all(are_equivalent(sample[name], sample[fitting[0]]) for name in fitting[1:]) else None
    return None


def find_time(sample: SampledRows, baskets: Sequence[Hashable]) -> tuple[str, ...]:
    """Return the column of the sale's date, followed by any column of its time of day. A basket has one date."""
    for group in names.candidates("time", sample.columns):
        fitting = [name for name in group if (own := days(sample[name])) and follows_from(baskets, own)]
        if not fitting:
            continue
        if not all(are_equivalent(days(sample[name]), days(sample[fitting[0]])) for name in fitting[1:]):
            return ()
        if with_clock := [name for name in fitting if any(":" in text for text in given(sample[name]))]:
            return (with_clock[0],)
        clocks = [name for name in names.ranked("time", sample.columns) if _holds_clocks(sample[name])]
        return (fitting[0], *clocks[:1])
    return ()


def days(values: Values) -> list[str | None]:
    """Return the date in each value, without any time of day. Return nothing unless nearly all values have one."""
    texts = given(values)
    read = {text: match[0] for text in set(texts) if (match := _DAY.match(text))}
    if not read:
        return []
    found = [read.get(text or "") for text in values]
    return found if len(found) - found.count(None) >= NEARLY_ALL * len(texts) - 1 else []


def _holds_quantities(sample: SampledRows, name: str) -> bool:
    found = numbers(sample[name])
    if names.is_sure("quantity", name):  # Its signs are no test, since an export may list its credit notes first.
        return bool(found)
    if 2 * sum(value > 0 for value in found) <= len(found):
        return False
    # "Amount" is money in most shops. It is a quantity where it holds small whole numbers beside a column of money.
    is_only_money = names.ranked("money", sample.columns) == [name]
    return all(value.is_integer() for value in found) and median(found) <= _USUAL_QUANTITY and not is_only_money


def _holds_buyers(values: Values, baskets: Sequence[Hashable]) -> bool:
    distinct = len(set(given(values)))
    # A sample that is sorted by buyer has few of them too, but then each stands in one run of rows.
    runs = sum(value != before for before, value in zip([None, *values], values, strict=False))
    are_kinds = distinct < _FEWEST_BUYERS and len(set(baskets)) >= _ENOUGH_BASKETS and runs > distinct
    return distinct > 0 and not are_kinds and follows_from(baskets, values)


def _holds_clocks(values: Values) -> bool:
    texts = given(values)
    return bool(texts) and sum(bool(_CLOCK.fullmatch(text)) for text in texts) >= NEARLY_ALL * len(texts)
