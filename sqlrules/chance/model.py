"""Chance that allows for basket size: the Rasch model, fitted to the baskets' sizes and the items' counts.

An item is in a basket with the odds `scale * item's odds`, where the scale belongs to the basket's size. That is close
to shuffling items between baskets while every basket keeps its size and every item its count.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled import Floats, Longs, kernel, step

_MOST_ROUNDS = 200
_CLOSE_ENOUGH = 1e-10
_LONGEST_STEP = 1.5  # A Newton step moves the log odds by at most this much.
_TINY = 1e-300


class SizeClasses(NamedTuple):
    """Baskets of one segment and about one size. Segment g has the classes from starts[g] to starts[g + 1]."""

    starts: Longs
    baskets: Floats
    sizes: Floats  # A class's size is the mean of its baskets' sizes.
    scales: Floats
    variances: Floats  # The size would have this variance if each item were drawn on its own.


class Profiles(NamedTuple):
    """Itemset i is in counts[k] baskets of the class classes[k], for k from starts[i] to stops[i]."""

    starts: Longs
    stops: Longs
    classes: Longs
    counts: Floats


class Sides(NamedTuple):
    """The sides of some rules. The items of side i have the odds odds[offsets[i]:offsets[i + 1]]."""

    segments: Longs
    offsets: Longs
    odds: Floats
    # The model can place a side of one item. It cannot place several, which go together in their own way.
    is_modelled: NDArray[np.bool_]
    profiles: Profiles  # The sides that are not modelled have their real counts here.


class Beside(NamedTuple):
    """Working arrays by size class: the first side's baskets, and the room that it leaves in them for other items."""

    baskets: Floats
    chances: Floats  # The chances of the side's items are summed here.
    variances: Floats
    scales: Floats


@step
def _chance(odds: float) -> float:
    return odds / (1 + odds)


@step
def _newton_step(wanted: float, found: float, slope: float) -> float:
    return float(np.exp(min(_LONGEST_STEP, max(-_LONGEST_STEP, (wanted - found) / max(slope, _TINY)))))


@kernel
def fit(classes: SizeClasses, segment: int, counts: Floats, items: Floats, odds: Floats) -> None:
    """Correct one segment's scales and odds in turn, until the model reproduces its sizes and its items' counts.

    `items` is how many items have each of the `counts`. It is 0 for an ancestor, which takes no room of its own.
    """
    start, stop = classes.starts[segment], classes.starts[segment + 1]
    for _ in range(_MOST_ROUNDS):
        error = 0.0
        for size in range(start, stop):
            found = variance = 0.0
            for count in range(len(counts)):
                chance = _chance(classes.scales[size] * odds[count])
                found += items[count] * chance
                variance += items[count] * chance * (1 - chance)
            classes.scales[size] *= _newton_step(classes.sizes[size], found, variance)
            classes.variances[size], error = variance, max(error, abs(found / classes.sizes[size] - 1))
        for count in range(len(counts)):
            found = variance = 0.0
            for size in range(start, stop):
                chance = _chance(classes.scales[size] * odds[count])
                found += classes.baskets[size] * chance
                variance += classes.baskets[size] * chance * (1 - chance)
            odds[count] *= _newton_step(counts[count], found, variance)
            error = max(error, abs(found / counts[count] - 1))
        if error < _CLOSE_ENOUGH:
            return


@kernel
def expect(
    classes: SizeClasses, sides: Sides, firsts: Longs, seconds: Longs, beside: Beside, seen_at: Longs, expected: Floats
) -> None:
    """Fill `expected` with how many of each first side's baskets would hold its second side too.

    Equal first sides must be adjacent. `seen_at` starts as -1 for each side, and spares working out the same two sides
    twice.
    """
    for rule in range(len(firsts)):
        first, second = firsts[rule], seconds[rule]
        if rule == 0 or first != firsts[rule - 1]:
            _place_first_side(classes, sides, first, beside)
        if seen_at[second] >= 0 and firsts[seen_at[second]] == first:
            expected[rule] = expected[seen_at[second]]
        elif sides.is_modelled[second]:
            expected[rule] = _with_one_item(classes, sides, second, beside)
        else:
            expected[rule] = _with_itemset(
                classes, sides, second, sides.offsets[first + 1] - sides.offsets[first], beside
            )
        seen_at[second] = rule


@step
def _place_first_side(classes: SizeClasses, sides: Sides, side: int, beside: Beside) -> None:
    """Fill `beside` for a rule's first side: its baskets in each size class, and the scale left to other items."""
    start, stop = classes.starts[sides.segments[side]], classes.starts[sides.segments[side] + 1]
    own_odds = sides.odds[sides.offsets[side] : sides.offsets[side + 1]]
    for size in range(start, stop):
        modelled = classes.baskets[size] * _chance(classes.scales[size] * own_odds[0])
        beside.baskets[size] = modelled if sides.is_modelled[side] else 0.0
    for place in range(sides.profiles.starts[side], sides.profiles.stops[side]):
        beside.baskets[sides.profiles.classes[place]] = sides.profiles.counts[place]
    for size in range(start, stop):
        if beside.baskets[size]:
            chances = variances = 0.0
            for odds in own_odds:
                chance = _chance(classes.scales[size] * odds)
                chances, variances = chances + chance, variances + chance * (1 - chance)
            beside.chances[size], beside.variances[size] = chances, variances
            beside.scales[size] = _scale_of_rest(classes, size, len(own_odds), chances, variances)


@step
def _scale_of_rest(classes: SizeClasses, size: int, taken: int, chances: float, variances: float) -> float:
    """Return the scale at which other items fill a basket, once items of these summed chances hold `taken` places."""
    room, by_chance = classes.sizes[size] - taken, classes.sizes[size] - chances
    if room <= 0:
        return 0.0
    # Near the fitted scale, the number of other items goes as this power of the scale.
    power = max(classes.variances[size] - variances, _CLOSE_ENOUGH) / by_chance
    return float(classes.scales[size] * (room / by_chance) ** (1 / power))


@step
def _with_one_item(classes: SizeClasses, sides: Sides, side: int, beside: Beside) -> float:
    """Return how many of the first side's baskets would hold a second side of one item."""
    total, odds = 0.0, sides.odds[sides.offsets[side]]
    for size in range(classes.starts[sides.segments[side]], classes.starts[sides.segments[side] + 1]):
        total += beside.baskets[size] * _chance(beside.scales[size] * odds)
    return total


@step
def _with_itemset(classes: SizeClasses, sides: Sides, side: int, taken: int, beside: Beside) -> float:
    """Return how many of the first side's baskets would hold a second side that is not modelled.

    That side keeps its real share of each size class, reduced because the first side has `taken` places.
    """
    total = 0.0
    for place in range(sides.profiles.starts[side], sides.profiles.stops[side]):
        size = sides.profiles.classes[place]
        if not beside.baskets[size]:
            continue
        share, placed, chances, variances = sides.profiles.counts[place] / classes.baskets[size], 0, 0.0, 0.0
        for odds in sides.odds[sides.offsets[side] : sides.offsets[side + 1]]:
            alone = _scale_of_rest(classes, size, placed, chances, variances)
            crowded = _scale_of_rest(
                classes, size, taken + placed, beside.chances[size] + chances, beside.variances[size] + variances
            )
            share *= _chance(crowded * odds) / max(_chance(alone * odds), _TINY)
            chance = _chance(classes.scales[size] * odds)
            placed, chances, variances = placed + 1, chances + chance, variances + chance * (1 - chance)
        total += beside.baskets[size] * share
    return total


@kernel
def expect_within(profiles: Profiles, triples: Longs, shares: Floats, expected: Floats) -> None:
    """Fill `expected` with the sum over size classes of itemset * whole / part, for each such triple of profiles."""
    for row in range(len(expected)):
        itemset, whole, part = triples[row, 0], triples[row, 1], triples[row, 2]
        for place in range(profiles.starts[part], profiles.stops[part]):
            shares[profiles.classes[place]] = 0
        for place in range(profiles.starts[whole], profiles.stops[whole]):
            shares[profiles.classes[place]] = profiles.counts[place]
        for place in range(profiles.starts[part], profiles.stops[part]):
            shares[profiles.classes[place]] /= profiles.counts[place]
        expected[row] = 0
        for place in range(profiles.starts[itemset], profiles.stops[itemset]):
            expected[row] += profiles.counts[place] * shares[profiles.classes[place]]
