"""Find the basket and the item. A wrong guess would give wrong counts, so any doubt is an error with the candidates."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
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
from sqlrules.sources.shapes import OTHER_SHAPES

Key: TypeAlias = tuple[str, ...]

# A spreadsheet keeps only the first digits of a long number, and so makes many keys one.
_ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+|\d{1,6}0{10,}(\.0)?", re.IGNORECASE)
_COUNTER = re.compile(r"#?\d{1,4}(\.0)?")  # So short a number may start again each day.
_KEYS_LOOKED_UP = 20
_MOST_LISTED = 6
_LABEL_SHARE = 0.6  # Of the items with several lines, this share has one label. Real labels have several spellings.


def find_basket(sampler: Sampler, sample: SampledRows) -> Key:
    """Return the columns whose values group the lines into baskets."""
    for group in names.candidates("basket", sample.columns):
        keys = [key for name in group if (key := _as_basket_key(sampler, sample, name))]
        if keys and all(are_equivalent(sample.keys(key), sample.keys(keys[0])) for key in keys):
            return keys[0]
        if keys:
            raise _in_doubt(sampler, "basket", keys)
    # A shop without receipts knows who bought on which day.
    rows = range(len(next(iter(sample.columns.values()), ())))
    customer, time = details.find_customer(sample, rows), details.find_time(sample, rows)
    if customer and time and not _has_sure_key(sample) and _groups_lines(sampler, sample, (customer, *time)):
        return (customer, *time)
    raise _not_found(sampler, "basket", [(customer, *time)] if customer and time else [])


def find_item(sampler: Sampler, sample: SampledRows, baskets: Sequence[Hashable]) -> Key:
    """Return the column that identifies the item: its code if every line has one, and otherwise its name."""
    name_groups = _fitting(sample, "item name", baskets)
    item_names = name_groups[0] if name_groups else []
    for codes in _fitting(sample, "item code", baskets):
        if codes := [code for code in codes if not item_names or _is_code_of(sample, code, item_names[0])]:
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


def _as_basket_key(sampler: Sampler, sample: SampledRows, name: str) -> Key | None:
    """Return the key that a column makes, alone or with the date, or None if its values are not those of a key."""
    values, is_sure = given(sample[name]), names.is_sure("basket", name)
    if 2 * len(values) <= len(sample[name]) or _are_rounded(values) or details.days(values):
        return None
    if not is_sure and not all(any(map(str.isdigit, value)) for value in values):
        return None
    if not _groups_lines(sampler, sample, (name,)):
        return None
    time = details.find_time(sample, range(len(sample[name])))
    if not time:
        return (name,)
    if not sample.is_whole and all(map(_COUNTER.fullmatch, values)):
        sample = _rows_of_first_keys(sampler, sample, name)
    if follows_from(sample[name], details.days(sample[time[0]]) or sample[name]):
        return (name,)
    return (name, time[0]) if is_sure else None


def _groups_lines(sampler: Sampler, sample: SampledRows, key: Key) -> bool:
    """Return whether a key has several values, and several lines for some. The first rows may not show the latter."""

    def repeats(rows: SampledRows) -> bool:
        return any(count > 1 for value, count in Counter(rows.keys(key)).items() if value is not None)

    if sample.is_whole:
        return repeats(sample) and len(set(sample.keys(key)) - {None}) > 1
    return repeats(sample) or repeats(_rows_of_first_keys(sampler, sample, key[0]))


def _rows_of_first_keys(sampler: Sampler, sample: SampledRows, name: str) -> SampledRows:
    """Sample the rows, wherever they stand in the source, that have one of a column's first few values."""
    first = list(dict.fromkeys(given(sample[name])))[:_KEYS_LOOKED_UP]
    return SampledRows.of(sampler, list(sample.columns), name, first) if first else sample


def _has_sure_key(sample: SampledRows) -> bool:
    """Return whether a column is surely the basket by its name, though a spreadsheet has spoilt its values."""
    return any(names.is_sure("basket", name) and _are_rounded(given(sample[name])) for name in sample.columns)


def _fitting(sample: SampledRows, role: str, baskets: Sequence[Hashable]) -> list[list[str]]:
    """Return the candidates for the item whose values could be items, in groups from the surest to the weakest."""
    groups = names.candidates(role, sample.columns)
    fitting = [[name for name in group if _holds_items(sample[name], baskets)] for group in groups]
    return [group for group in fitting if group]


def _holds_items(values: Values, baskets: Sequence[Hashable]) -> bool:
    filled = [value for value in values if value]
    if 2 * len(filled) <= len(values) or _are_rounded(filled) or _numbers_the_lines(values, baskets):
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


def _is_code_of(sample: SampledRows, code: str, name: str) -> bool:
    """Return whether every named item has a code, and the code identifies the item rather than the line."""
    codes, item_names = sample[code], sample[name]
    is_missing = any(item_name and not own for own, item_name in zip(codes, item_names, strict=True))
    is_of_line = len(set(codes)) == len(codes) and 2 * len(set(item_names)) < len(codes)
    return not is_missing and not is_of_line and follows_from(codes, item_names, _LABEL_SHARE)


def _holds_words(values: Values) -> bool:
    texts = given(values)
    return 2 * sum(any(map(str.isalpha, text)) for text in texts) > len(texts)


def _are_rounded(values: Sequence[str]) -> bool:
    return 2 * sum(bool(_ROUNDED.fullmatch(value)) for value in values) > len(values)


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
    rounded = [name for name, values in sample.columns.items() if _are_rounded(given(values))]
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
