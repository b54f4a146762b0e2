"""`Offer`: the named tuple that a recommender gives."""

from collections import namedtuple
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Self

OFFER_COLUMNS = ("segment", "item", "label", "rank", "confidence", "lift", "rule_id", "score")


class Offer(tuple[Any, ...]):
    """One item that `Recommender.recommend` offers, as a named tuple with the columns of `Result.recommend`.

    Attributes
    ----------
    segment
        The segment whose rules made the offer. Only a result that was mined by `segment` has this field.
    item
        The item to offer.
    label
        The item's label. Only a result that was mined with `labels` has this field.
    rank
        The offer's place in its segment, from 1 for the best.
    confidence, lift, rule_id
        The measures and the key of the best rule that offers the item. They are None for a best seller from `fill`.
    score
        The sum of the scores of the rules that offer the item, or None for a best seller from `fill`. Only a result
        of `bought_together` has this field.

    Examples
    --------
    >>> import sqlrules
    >>> rules = sqlrules.mine(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["tonic"]])
    >>> (offer,) = rules.recommender().recommend(["gin"])
    >>> offer.item, offer.rank, offer._asdict()["confidence"]
    ('tonic', 1, 1.0)
    """

    __slots__ = ()

    # The fields vary with the result, so `offer_type` makes a subclass with these members for each set of them.
    if TYPE_CHECKING:
        _fields: ClassVar[tuple[str, ...]]

        @property
        def segment(self) -> Any: ...
        @property
        def item(self) -> Any: ...
        @property
        def label(self) -> str | None: ...
        @property
        def rank(self) -> int: ...
        @property
        def confidence(self) -> float | None: ...
        @property
        def lift(self) -> float | None: ...
        @property
        def rule_id(self) -> int | None: ...
        @property
        def score(self) -> float | None: ...
        def _asdict(self) -> dict[str, Any]: ...
        def _replace(self, **fields: Any) -> Self: ...

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._fields, tuple(self))  # Pickle cannot find a subclass by its name.


@cache
def offer_type(columns: tuple[str, ...]) -> type[Offer]:
    """Return the subclass of `Offer` that is a named tuple of these columns."""
    return type("Offer", (namedtuple("Offer", columns), Offer), {"__slots__": (), "__doc__": Offer.__doc__})


def _unpickled(columns: tuple[str, ...], values: tuple[object, ...]) -> Offer:
    return tuple.__new__(offer_type(columns), values)
