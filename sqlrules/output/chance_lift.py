"""The lift that basket sizes alone give, roughly: for a heading, without the model in chance/ or its imports."""

from collections.abc import Mapping

_STEPS = 12


def chance_lift(sizes: Mapping[float, int], count: int, other_count: int) -> float:
    """Of two unrelated items with these counts, given how many baskets have each size.

    An item's odds grow in step with the size s. For rare items the lift is then E[s(s - 1)] / E[s]^2. It is less for
    common ones, as a large basket holds each only once.

    >>> [round(chance_lift({1: 9_000, 21: 1_000}, count, count), 1) for count in (1, 1_000)]
    [4.7, 2.8]
    """
    total = sum(sizes.values())
    shares = {size: baskets / total for size, baskets in sizes.items()}
    support, other_support = count / total, other_count / total
    odds, other_odds = _odds(shares, support), _odds(shares, other_support)
    both = sum(share * _chance(odds * size) * _chance(other_odds * max(0, size - 1)) for size, share in shares.items())
    return both / (support * other_support)


def _odds(shares: Mapping[float, float], support: float) -> float:
    """An item's odds in a basket of one, by Newton's method. The curve is concave, so no step from 0 goes too far."""
    odds = 0.0
    for _ in range(_STEPS):
        found = sum(share * _chance(odds * size) for size, share in shares.items())
        odds += (support - found) / sum(share * size / (1 + odds * size) ** 2 for size, share in shares.items())
    return odds


def _chance(odds: float) -> float:
    return odds / (1 + odds)
