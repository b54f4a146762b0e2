"""Random sales and random options, for property tests."""

import random

import oracle
from hypothesis import settings
from hypothesis import strategies as st

FURTHER_MEASURES = [
    *("conviction", "certainty", "added_value", "jaccard", "cosine", "kulczynski"),
    *("imbalance", "zhang", "odds_ratio", "phi", "chi_squared"),
]

# A seeded run takes each of the first seeds once. Drawn ones would vary, as Hypothesis mixes in the source's constants.
_LAST_SEED = settings().max_examples - 1 if settings().derandomize else 2**32
seeds = st.integers(0, _LAST_SEED).map(random.Random)


def random_sales(rng, most_baskets=25, most_items=7):
    """Rows in any order, with repeats, NULLs, segments, weights and two levels above the item."""
    names = rng.choice([list("abBcdé😀 'z"), [1, 2, 3, 10, 11, -5, 9_000_000_000, 0, 77, 8]])
    items = rng.sample(names, rng.randint(2, most_items))
    chances = [rng.choice([0.2, 0.5, 0.5, 0.8, 1]) for _ in items]
    families = {item: rng.choice(["x", "y", "z", None]) for item in items}
    key = rng.choice([int, str])
    rows = []
    for basket in range(rng.randint(1, most_baskets)):
        shared = {
            "basket": key(basket),
            "store": rng.choice(["n", "n", "s", None]),
            "times": rng.choice([0, 1, 1, 2, 7]),
        }
        held = [item for item, chance in zip(items, chances, strict=True) if rng.random() < chance]
        for item in held + rng.choices([*held, None], k=rng.randint(0 if held else 1, 2)):
            family = families.get(item) if rng.random() < 0.95 else "x"
            rows.append(
                {**shared, "item": item, "family": family, "aisle": family and ("one" if family < "z" else "two")}
            )
    if all(row["item"] is None for row in rows):  # mining refuses a source without any item
        rows[0]["item"] = items[0]
    rows.append({"basket": None, "store": "n", "times": 1, "item": items[0], "family": "x", "aisle": "one"})
    rng.shuffle(rows)
    return rows


def random_thresholds(rng):
    return rng.choice(
        [
            {"min_count": rng.randint(1, 4)},
            {"min_support": rng.choice([0.07, 0.1, 0.2, 1 / 3, 0.5, 1])},
            {"min_support": 0.15, "min_count": 2},
            {},
        ]
    )


def random_options(rng, kind, rows):
    """Any combination of the options that shape a question."""

    def some(choices, chance=0.25):
        return {name: value for name, value in choices.items() if value not in ([], None) and rng.random() < chance}

    options = random_thresholds(rng) | some(
        {
            "segment": "store",
            "weight": "times",
            "levels": rng.choice([["family"], ["family", "aisle"]]),
            "max_basket_size": rng.randint(2, 5),
            "max_length": rng.randint(2, 4),
        }
    )
    present = sorted(set().union(*(segment.items for segment in oracle.segments(rows, options).values())))

    if not present:  # mining refuses a source of which no basket is left
        options = {name: value for name, value in options.items() if name not in ("weight", "max_basket_size")}

    def sample(most):
        return rng.sample(present, min(len(present), rng.randint(1, most)))

    options |= some({"containing": sample(2), "exclude": sample(1)})
    options |= some({"min_length": rng.randint(2, options.get("max_length", 4))})
    if kind == "itemsets":
        return options | {"keep": rng.choice(["all", "closed", "maximal", "generators"])}
    options |= {"min_confidence": rng.choice([0, 0.3, 0.5, 2 / 3, 1])}
    options |= some({"top": rng.randint(1, 12), "non_redundant": True, "adjust": False}, 0.35)
    options |= some(
        {
            "min_lift": rng.choice([1, 1.1, 1.5]),
            "max_antecedent": rng.randint(1, 2),
            "max_consequent": rng.randint(1, 2),
            "antecedent": sample(5),
            "consequent": sample(3),
            "across": "family",
            "max_p": rng.choice([0.05, 0.5, 1]),
        },
        0.17,
    )
    if "max_p" in options:
        options["baseline"] = "plain"
    options["rank_by"] = rng.choice(["lift", "confidence", "leverage", "support", rng.choice(FURTHER_MEASURES)])
    if options.get("min_length", 0) > options.get("max_antecedent", 9) + options.get("max_consequent", 9):
        del options["min_length"]
    if "top" in options and options["rank_by"] in ("leverage", "support") and rng.random() < 0.7:
        options["min_support"] = "auto"
    return options
