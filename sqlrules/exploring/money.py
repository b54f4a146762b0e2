"""Find what a line of an export is worth: a column of totals, or else the quantity times a column of prices."""

from typing import NamedTuple

from sqlrules.db.render import text
from sqlrules.db.user_sql import readable_name
from sqlrules.options.source import SourceOptions
from sqlrules.sources.columns import names
from sqlrules.sources.columns.sample import NEARLY_ALL, SampledRows, follows_from, number, numbers

_PRICE_WORDS = ("pri", "prei", "prec", "prez", "harga", "cena")
_TOTAL_WORDS = ("total", "gesamt")


class Money(NamedTuple):
    """The column of money, and a line's value in SQL."""

    column: str
    amount: str


def find_money(sample: SampledRows, options: SourceOptions) -> Money | None:
    """Return the best column of money that belongs to the line. An order's total is no such column."""
    baskets = sample.keys(options.basket)
    for name in names.ranked("money", sample.columns):
        values = sample[name]
        is_of_order = len(set(baskets)) < NEARLY_ALL * len(baskets) and follows_from(baskets, values)
        is_filled = len(numbers(values)) >= NEARLY_ALL * len(values) - 1
        if name in (options.quantity, options.weight) or not is_filled or (is_of_order and len(set(values)) > 1):
            continue
        column = text(readable_name(name))
        if options.quantity and _is_unit_price(sample, name, options.item, options.quantity):
            return Money(name, f"{text(readable_name(options.quantity))} * {column}")
        return Money(name, column)
    return None


def _is_unit_price(sample: SampledRows, name: str, item: tuple[str, ...], quantity: str) -> bool:
    """Tell a price from a total: an item has few prices, whatever its quantity. Failing that, the name tells."""
    rows = zip(sample.keys(item), map(number, sample[name]), map(number, sample[quantity]), strict=True)
    known = [(key, money, units) for key, money, units in rows if money and units]
    as_price = len({(key, money) for key, money, _ in known})
    as_total = len({(key, round(money / units, 2)) for key, money, units in known})
    if as_price != as_total:
        return as_price < as_total
    spelling = names.squeezed(name)
    return any(word in spelling for word in _PRICE_WORDS) and not any(word in spelling for word in _TOTAL_WORDS)
