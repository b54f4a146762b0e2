"""The arguments that all ways of recommending share."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

from sqlrules import checks
from sqlrules.errors import SqlRulesError, listing
from sqlrules.options.arguments import OFFER_RANKINGS

EVERY_SEGMENT: Any = ...  # This default means all segments. None cannot, since NULL can be a segment.

# Only some rules have these measures. Each comes with advice on how to get such rules.
_OPTIONAL = {
    "adjusted_lift": "Mine them with max_p or rank_by='adjusted_lift'.",
    "score": "Those of bought_together have one.",
}


@dataclass(frozen=True)
class OfferOptions:
    """The checked arguments that say how many offers to make, how to rank them, and which items may be offered."""

    n: int
    rank_by: str
    fill: bool
    only: object  # This is None, a tuple of items as text, or a source of one column.

    @classmethod
    def of(cls, columns: Collection[str], n: int, rank_by: str | None, fill: bool, only: object) -> Self:
        """Check a caller's arguments against a table of rules that has these columns."""
        return cls(
            checks.whole("n", n),
            ranking(columns, rank_by),
            checks.flag("fill", fill),
            checks.items_or_source("only", only),
        )


def rankings(columns: Collection[str]) -> list[str]:
    """List the measures by which rules with these columns can rank their offers."""
    return [name for name in OFFER_RANKINGS if name in columns or name not in _OPTIONAL]


def ranking(columns: Collection[str], rank_by: str | None) -> str:
    """Return the measure to rank by, and refuse one that the rules lack. The default is score, or else confidence."""
    if rank_by is None:
        return "score" if "score" in columns else "confidence"
    if checks.OneOf(*OFFER_RANKINGS)("rank_by", rank_by) not in rankings(columns):
        raise SqlRulesError(f"These rules have no {rank_by}. {_OPTIONAL[rank_by]}")
    return rank_by


def unknown_segment(segment: object, mined: Collection[object] | None) -> SqlRulesError:
    """Return the error for a segment that was not mined. `mined` is None if the rules have no segments."""
    if mined is None:
        return SqlRulesError("These rules were not mined by segment, so leave segment out.")
    return SqlRulesError(f"The segment {segment!r} was not mined. The segments are {listing(mined)}.")
