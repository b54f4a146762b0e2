"""Judge the first rows' lists of items, which may hold marks, quantities or padding instead of items."""

import re
from collections import Counter
from itertools import chain

from sqlrules.errors import SqlRulesError

_PADDING = ("nan", "NaN", "None", "<NA>", "NA", "NULL", "null")  # Programs write a missing value as such text.
_QUANTITIES = (r"\b\d+ ?(?:× ?|[xX*] )", r" ?(?:×| [xX*]) ?\d+\b", r" ?\(\d+\)")
_NEARLY_ALL = 0.9
_FEWEST_BASKETS = 3


def padding(baskets: list[list[str]]) -> str | None:
    """Return the text that only fills the ends of the lists, as `str()` of a frame's blank cells does, or None."""
    has_one_length = len(baskets) >= _FEWEST_BASKETS and len(set(map(len, baskets))) == 1
    for mark in _PADDING:
        tails = [each[each.index(mark) :] for each in baskets if mark in each]
        if set(chain(*tails)) == {mark} and (max(map(len, tails)) > 1 or (has_one_length and mark == "nan")):
            return mark
    return None


def refuse_quantities(baskets: list[list[str]]) -> None:
    """Refuse items that are written with their quantities, because "2× tea" and "1× tea" would be two items."""
    items = set(chain(*baskets))
    for pattern in _QUANTITIES:
        counted = sorted(item for item in items if re.search(f"^{pattern}|{pattern}$", item))
        names = {re.sub(pattern, "", item) for item in counted}
        has_ones = any(re.findall(r"\d+", found) == ["1"] for item in counted for found in re.findall(pattern, item))
        are_all_counted = len(counted) >= _NEARLY_ALL * len(items) and has_ones and len(names) < len(counted)
        is_one_left_out = not has_ones and len(names & items) > 1 and 2 * len(names & items) >= len(names)
        if are_all_counted or (is_one_left_out and "×" in pattern):
            raise SqlRulesError(
                f"The items are written with their quantities, as in {counted[0]!r}, so one product would count as "
                f"several. Remove them in a SELECT, with regexp_replace(items, '{pattern}', '', 'g'), and pass that."
            )


def refuse_named_cells(baskets: list[list[str]]) -> None:
    """Refuse rows in which each place holds either its own item or a word for its absence, such as "no"."""
    if len(baskets) < _FEWEST_BASKETS or len(set(map(len, baskets))) > 1:
        return
    filler, _ = Counter(chain(*map(set, zip(*baskets, strict=True)))).most_common(1)[0]
    own = [set(place) - {filler} for place in zip(*baskets, strict=True) if filler in place]
    is_repeated = any(each.count(filler) > 1 for each in baskets)
    if is_repeated and all(len(each) == 1 for each in own) and len(set(chain(*own))) == len(own) > 2:
        raise SqlRulesError(
            f"Each column holds either its own item or {filler!r}, which is no item. "
            "Use shape='onehot', and name any column of keys with basket."
        )
