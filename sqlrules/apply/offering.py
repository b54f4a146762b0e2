"""The arguments that all ways of recommending share."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

from sqlrules import checks
from sqlrules.errors import SqlRulesError, listing
from sqlrules.options import OFFER_RANKINGS

EVERY_SEGMENT: Any = ...  # as None is one of them

# The rankings that only some rules have, and how to get such rules.
_OPTIONAL = {
    "adjusted_lift": "Mine them with max_p or rank_by='adjusted_lift'.",
    "score": "Those of bought_together have one.",
}


@dataclass(frozen=True)
class OfferOptions:
    n: int
    rank_by: str
    fill: bool
    only: object  # None, a tuple of items as text, or a source of one column

    @classmethod
    def of(cls, columns: Collection[str], n: int, rank_by: str | None, fill: bool, only: object) -> Self:
        """For rules that have these columns."""
        return cls(checks.whole("n", n), ranking(columns, rank_by), checks.flag("fill", fill), gather_only(only))


def rankings(columns: Collection[str]) -> list[str]:
    return [name for name in OFFER_RANKINGS if name in columns or name not in _OPTIONAL]


def ranking(columns: Collection[str], rank_by: str | None) -> str:
    if rank_by is None:
        return "score" if "score" in columns else "confidence"
    if checks.one_of(*OFFER_RANKINGS)("rank_by", rank_by) not in rankings(columns):
        raise SqlRulesError(f"These rules have no {rank_by}. {_OPTIONAL[rank_by]}")
    return rank_by


def spellings(name: str, items: object) -> list[tuple[str, ...]]:
    """Each item as text. A frame's 39.0 is also 39, as rules that were mined from a file have it."""
    return [
        checks.items(name, [item, int(item)] if isinstance(item, float) and item.is_integer() else [item])
        for item in checks.several(items)
    ]


def gather_only(only: object) -> object:
    """Take in a list, which may be bound to the caller's thread. Text, a path and a frame stay as they are."""
    if only is None or isinstance(only, str | os.PathLike) or hasattr(only, "columns"):
        return only
    return tuple(text for item in spellings("only", only) for text in item)


def unknown_segment(segment: object, mined: Collection[object] | None) -> SqlRulesError:
    if mined is None:
        return SqlRulesError("These rules were not mined by segment, so leave segment out.")
    return SqlRulesError(f"The segment {segment!r} was not mined. The segments are {listing(mined)}.")
