"""Find the basket and the item. A wrong guess would give wrong counts, so any doubt is an error with the candidates."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import groupby
from typing import TypeAlias

from sqlrules.errors import SqlRulesError, counted, listing
from sqlrules.sources.columns import details, names
from sqlrules.sources.columns.sample import (
    NEARLY_ALL,
    SampledRows,
    Sampler,
    Values,
    are_equivalent,
    follows_from,
    given,
)
from sqlrules.sources.rounded_keys import are_rounded
from sqlrules.sources.shapes import OTHER_SHAPES
from sqlrules.sources.source import NOBODY

Key: TypeAlias = tuple[str, ...]

_COUNTER = re.compile(r"#?\d{1,4}(\.0)?")  # So short a number may start again each day.
_FRACTION = re.compile(r"\W*\d+[.,](\d[1-9]|[1-9]0?)\W*")
_KEYS_LOOKED_UP = 20
_LEAST_SHARED = 0.2  # A key that is made up of two columns must put this share of the lines in baskets with others.
_MOST_LISTED = 6
_LABEL_SHARE = 0.6  # Of the items with several lines, this share has one label. Real labels have several spellings.


def find_basket(sampler: Sampler, sample: SampledRows) -> Key:
    """Return the columns whose values group the lines into baskets."""
    for group in names.candidates("basket", sample.columns):
        keys = [key for name in group for key in _basket_keys(sampler, sample, name)]
        if keys and all(_give_same_baskets(sampler, sample, keys[0], key) for key in keys[1:]):
            return keys[0]
        if keys:
            raise _in_doubt(sampler, "basket", keys)
    # A shop without receipts knows who bought on which day.
    rows = range(len(next(iter(sample.columns.values()), ())))
    customer, time = details.find_customer(sample, rows), details.find_time(sample, rows)
    if customer and time and not _has_sure_key(sample) and _are_visits(sampler, sample, (customer, *time)):
        return (customer, *time)
    raise _not_found(sampler, "basket", [(customer, *time)] if customer and time else [])


def find_item(sampler: Sampler, sample: SampledRows, baskets: Sequence[Hashable]) -> Key:
    """Return the column that identifies the item: its code if every line has one, and otherwise its name."""
    name_groups = _fitting(sample, "item name", baskets)
    item_names = name_groups[0] if name_groups else []
    for codes in _fitting(sample, "item code", baskets):
        if codes := [code for code in codes if not item_names or _is_code_of(sampler, sample, code, item_names[0])]:
            return _only_one(sampler, sample, codes)
    if not item_names:
        raise _not_found(sampler, "item", [])
    return _only_one(sampler, sample, item_names)


def find_labels(sample: SampledRows, item: Key) -> str | None:
    """Return the column with the item's readable name, which follows from the item. An item that is a name has none."""
    if len(item) > 1:
        return None
    is_readable = [name for name in names.ranked("item name", sample.columns) if _holds_words(sample[name])]
    if item[0] in is_readable:
        return None
    items = sample.keys(item)
    return next((name for name in is_readable if follows_from(items, sample[name], _LABEL_SHARE)), None)


def _basket_keys(sampler: Sampler, sample: SampledRows, name: str) -> list[Key]:
    """Return the keys that a column could make, alone or with the date or the store. Several keys mean doubt."""
    values, is_sure = given(sample[name]), names.is_sure("basket", name)
    if 2 * len(values) <= len(sample[name]) or are_rounded(values) or details.days(values):
        return []
    if not is_sure and not all(any(map(str.isdigit, value)) and not _FRACTION.fullmatch(value) for value in values):
        return []
    if sample.is_whole and len(set(values)) < 2:
        return []
    time, stores = details.find_time(sample, range(len(sample[name]))), names.ranked("store", sample.columns)
    is_counter = all(map(_COUNTER.fullmatch, values))
    if not _shared_lines(sample, (name,)) or (is_counter and (time or stores)):
        sample = _rows_of_first_keys(sampler, sample, name)
    if not _shared_lines(sample, (name,)):
        return []
    key: Key = (name,)
    days = details.days(sample[time[0]]) if time else []
    if not is_sure and not (follows_from(sample[name], days) if days else _stand_together(sample[name])):
        return []
    if days and not follows_from(sample[name], days):
        if is_counter and _starts_again_each_day(sample, name, time[0]):
            key = (name, time[0])
        elif is_counter or not _stand_together(sample[name]):  # Otherwise the date is a line's own, such as delivery.
            return [key, (name, time[0])]
    return [key, *((*key, store) for store in stores if not follows_from(sample.keys(key), sample[store]))]


def _starts_again_each_day(sample: SampledRows, name: str, time: str) -> bool:
    """Return whether a number comes back on other days, and makes baskets together with the time."""
    return not _stand_together(sample[name]) and _shared_lines(sample, (name, time)) >= _LEAST_SHARED


def _are_visits(sampler: Sampler, sample: SampledRows, key: Key) -> bool:
    """Return whether a buyer and a time make baskets. They do not if guests share a name, or lines have own times."""
    if any(buyer.lower() in NOBODY for buyer in given(sample[key[0]])):
        return False
    if sample.is_whole and len(set(sample.keys(key)) - {None}) < 2:
        return False
    if _shared_lines(sample, key) >= _LEAST_SHARED:
        return True
    return _shared_lines(_rows_of_first_keys(sampler, sample, key[0]), key) >= _LEAST_SHARED


def _give_same_baskets(sampler: Sampler, sample: SampledRows, one: Key, other: Key) -> bool:
    """Return whether two keys group the lines alike. The first rows of a shuffled source may hide a difference."""
    if not are_equivalent(sample.keys(one), sample.keys(other)):
        return False
    if _shared_lines(sample, one) >= _LEAST_SHARED:
        return True
    further = (_rows_of_first_keys(sampler, sample, key[0]) for key in (one, other))
    return all(are_equivalent(rows.keys(one), rows.keys(other)) for rows in further)


def _shared_lines(sample: SampledRows, key: Key) -> float:
    """Return the share of the lines whose key is also another line's."""
    sizes = [size for value, size in Counter(sample.keys(key)).items() if value is not None]
    return sum(size for size in sizes if size > 1) / max(sum(sizes), 1)


def _stand_together(values: Values) -> bool:
    """Return whether nearly every value that has several rows has them one after the other."""
    filled = given(values)
    runs = Counter(value for value, _ in groupby(filled))
    together = [runs[value] == 1 for value, count in Counter(filled).items() if count > 1]
    return sum(together) >= NEARLY_ALL * len(together)


def _rows_of_first_keys(sampler: Sampler, sample: SampledRows, name: str) -> SampledRows:
    """Sample the rows, wherever they stand in the source, that have one of a column's first few values."""
    first = list(dict.fromkeys(given(sample[name])))[:_KEYS_LOOKED_UP]
    return SampledRows.of(sampler, list(sample.columns), name, first) if first and not sample.is_whole else sample


def _has_sure_key(sample: SampledRows) -> bool:
    """Return whether a column is surely the basket by its name, though a spreadsheet has spoilt its values."""
    return any(names.is_sure("basket", name) and are_rounded(given(sample[name])) for name in sample.columns)


def _fitting(sample: SampledRows, role: str, baskets: Sequence[Hashable]) -> list[list[str]]:
    """Return the candidates for the item whose values could be items, in groups from the surest to the weakest."""
    groups = names.candidates(role, sample.columns)
    fitting = [[name for name in group if _holds_items(sample[name], baskets)] for group in groups]
    return [group for group in fitting if group]


def _holds_items(values: Values, baskets: Sequence[Hashable]) -> bool:
    filled = [value for value in values if value]
    if 2 * len(filled) <= len(values) or are_rounded(filled) or _numbers_the_lines(values, baskets):
        return False
    # What is the same throughout every basket describes the basket. In rows sorted by item, that cannot be seen.
    has_long_baskets = len(set(baskets)) < NEARLY_ALL * len(baskets)
    return not (has_long_baskets and len(set(filled)) > 1 and follows_from(baskets, values, share=1))


def _numbers_the_lines(values: Values, baskets: Sequence[Hashable]) -> bool:
    """Return whether the values just count each basket's lines: 1, 2, 3, or 10, 20, 30."""
    by_basket: defaultdict[Hashable, list[str | None]] = defaultdict(list)
    for basket, value in zip(baskets, values, strict=True):
        by_basket[basket].append(value)
    longest = max(by_basket.values(), key=len, default=[])
    counts_up = longest[:2] in (["1", "2"], ["10", "20"])
    return counts_up and len(by_basket) > 5 and all(own == longest[: len(own)] for own in by_basket.values())


def _is_code_of(sampler: Sampler, sample: SampledRows, code: str, name: str) -> bool:
    """Return whether every named item has a code, and the code identifies the item rather than the line."""
    codes, item_names = sample[code], sample[name]
    is_missing = any(item_name and not own for own, item_name in zip(codes, item_names, strict=True))
    is_of_line = len(set(codes)) == len(codes) and 2 * len(set(item_names)) < len(codes)
    if is_missing or is_of_line or not follows_from(codes, item_names, _LABEL_SHARE):
        return False
    # A line without a code would be lost, so such lines are looked for beyond the sample too.
    return sample.is_whole or not any(SampledRows.of(sampler, [name], code)[name])


def _holds_words(values: Values) -> bool:
    texts = given(values)
    return 2 * sum(any(map(str.isalpha, text)) for text in texts) > len(texts)


def _only_one(sampler: Sampler, sample: SampledRows, item_columns: list[str]) -> Key:
    if all(are_equivalent(sample[name], sample[item_columns[0]]) for name in item_columns):
        return (item_columns[0],)
    raise _in_doubt(sampler, "item", [(name,) for name in item_columns])


def _in_doubt(sampler: Sampler, option: str, keys: list[Key]) -> SqlRulesError:
    return SqlRulesError(
        f"Several columns could be the {option}: {_with_counts(sampler, option, keys)}. "
        f"Name one with {option} (--{option})."
    )


def _not_found(sampler: Sampler, option: str, likely: list[Key]) -> SqlRulesError:
    """Return the error that asks for a column, and offers those whose values repeat."""
    sample = SampledRows.of(sampler, sampler.names) if sampler.names else SampledRows({}, is_whole=True)
    rounded = [name for name, values in sample.columns.items() if are_rounded(given(values))]
    distinct = {name: len(set(values)) for name, values in sample.columns.items() if name not in rounded}
    repeating = [name for name, count in distinct.items() if 1 < count < len(sample[name])]
    keys = [*likely, *((name,) for name in sorted(repeating, key=lambda name: -distinct[name]))][:_MOST_LISTED]
    what = "says which basket a row belongs to" if option == "basket" else "holds the items"
    sentences = [
        f"Name the column that {what}, with {option} (--{option}).",
        f"It could be {_with_counts(sampler, option, keys)}." if keys else "",
        f"A spreadsheet has rounded the numbers in {listing(rounded)}; export them again as text." if rounded else "",
        f"The columns are {listing(sampler.names)}. {OTHER_SHAPES}",
    ]
    return SqlRulesError(" ".join(filter(None, sentences)))


def _with_counts(sampler: Sampler, option: str, keys: list[Key]) -> str:
    """List some keys, each with the number of baskets or items that it would give."""
    counts = sampler.count_distinct(keys)
    return ", ".join(
        f"{' with '.join(map(repr, key))} ({counted(count, option + 's')})"
        for key, count in zip(keys, counts, strict=True)
    )
