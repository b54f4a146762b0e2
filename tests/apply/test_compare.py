"""compare: its counts against brute force, and its verdicts on synthetic baskets whose truth is known."""

import numpy as np
import pyarrow as pa
import pytest
from helpers import mine, mine_itemsets, store_rows

import sqlrules
from sqlrules import SqlRulesError
from sqlrules.chance.change import RuleCounts, p_of_change

BASKETS, ITEMS = 6000, 30


def shop(rng, pairs=((0, 1), (2, 3), (4, 5))):
    """A row of flags for each basket. Sizes are uneven, and each pair goes together."""
    held = rng.random((BASKETS, ITEMS)) < rng.choice([0.02, 0.06, 0.2], (BASKETS, 1), p=[0.5, 0.4, 0.1])
    for pair in pairs:
        held[np.ix_(rng.random(BASKETS) < 0.05, pair)] = True
    return held


def as_lines(a, b):
    baskets, items = np.nonzero(np.vstack([a, b]))
    return pa.table({"basket": baskets, "item": items, "later": baskets >= len(a)})


def sells_more(rng, held):
    held[:, 0] |= rng.random(BASKETS) < 2.2 * held[:, 0].mean()
    return held


CHANGES = {
    "nothing": (lambda rng: shop(rng), {}),
    "more baskets get a product": (lambda rng: sells_more(rng, shop(rng)), {}),
    "its baskets repeat": (lambda rng: np.vstack([held := shop(rng), *[held[held[:, 0]]] * 2]), {}),
    "a product is withdrawn": (lambda rng: shop(rng) & (np.arange(ITEMS) > 0), {}),
    "baskets gain random items": (lambda rng: shop(rng) | (rng.random((BASKETS, ITEMS)) < 0.035), {}),
    "baskets merge": (lambda rng: shop(rng) | (shop(rng) & (rng.random((BASKETS, 1)) < 0.5)), {}),
    "a pair dissolves": (lambda rng: shop(rng, [(0,), (1,), (2, 3), (4, 5)]), {(0, 1): "weaker"}),
    "it dissolves as sales triple": (
        lambda rng: sells_more(rng, shop(rng, [(0,), (1,), (2, 3), (4, 5)])),
        {(0, 1): "weaker"},
    ),
    "a pair appears": (lambda rng: shop(rng, [(0, 1), (2, 3), (4, 5), (6, 7)]), {(6, 7): "stronger"}),
}


@pytest.fixture(scope="module")
def mined_on_a(shared_con):
    a = shop(np.random.default_rng(0))
    options = {"min_count": 10, "min_confidence": 0, "max_length": 2}
    return a, sqlrules.mine(shared_con, as_lines(a, a[:0]), basket="basket", item="item", **options)


@pytest.mark.parametrize("case", CHANGES)
def test_only_a_changed_association_is_a_change(mined_on_a, case):
    (a, result), (make_b, expected) = mined_on_a, CHANGES[case]
    rows = result.compare("NOT later", "later", as_lines(a, make_b(np.random.default_rng(1)))).to_pylist()
    changed = [row for row in rows if row["change"] != "same"]
    assert {tuple(sorted(row["antecedent"] + row["consequent"])): row["change"] for row in changed} == expected
    assert len(rows) > 500 and rows[: 2 * len(expected)] == changed


def test_counts_are_those_of_each_subset_and_q_is_benjamini_and_hochbergs(con):
    rng = np.random.default_rng(2)
    rows = [
        {"basket": key, "item": item, "shop": key % 2, "till": key % 3 > 0, "times": 1 + key % 4, "price": 1 + key % 5}
        for key in range(300)
        for item in [*rng.choice(list("abcde"), 2), *(["ab", "cd"][key > 150] * (key % 5 < 2))]
    ]
    store_rows(con, rows)
    result = mine(con, segment="shop", weight="times", where="basket > 9", min_confidence=0, baseline="plain")
    compared = result.compare("basket < 160", "basket > 140", by="till", amount="price").to_pylist()
    assert len(compared) == 2 * len(result)

    tables = {"a": [], "b": []}
    for row in compared:
        left, right = set(row["antecedent"]), set(row["consequent"])
        for name, keys in (("a", range(10, 160)), ("b", range(141, 300))):
            own = (row["segment"], row["group_value"])
            lines = [line for line in rows if line["basket"] in keys and (line["shop"], line["till"]) == own]
            baskets = {}
            for line in lines:
                baskets.setdefault((line["basket"], line["times"]), set()).add(line["item"])
            n, a, c, total = (
                sum(times for (_, times), items in baskets.items() if side <= items)
                for side in (left | right, left, right, set())
            )
            spent = sum(
                line["price"] * line["times"]
                for line in lines
                if line["item"] in left | right <= baskets[line["basket"], line["times"]]
            )
            expected = {"count": n, "antecedent_count": a, "consequent_count": c, "amount": spent}
            expected |= {"confidence": n / a if a else None, "adjusted_lift": n * total / (a * c) if a * c else None}
            assert {column: row[f"{column}_{name}"] for column in expected} == pytest.approx(expected)
            tables[name].append((n, a, c, total, a * c / total))

    p = p_of_change(*(RuleCounts(*np.array(tables[name], float).T) for name in "ab"))
    bounds = np.array([each * len(p) / (p <= each).sum() for each in p])
    assert [row["q_value"] for row in compared] == pytest.approx([bounds[p >= each].min() for each in p])
    assert {row["change"] for row in compared} == {"same", "weaker", "stronger"}


@pytest.mark.parametrize(("in_a", "in_b"), [(20_000, 20_000), (20_000, 100), (300, 300)])
@pytest.mark.parametrize("cells", [(0.01, 0.02, 0.03, 0.94), (0.001, 0.001, 0.001, 0.997), (0.4, 0.1, 0.2, 0.3)])
def test_p_values_are_not_too_small(in_a, in_b, cells):
    rng = np.random.default_rng(3)

    def drawn(total):
        both, left, right, _ = rng.multinomial(total, cells, 20_000).T.astype(float)
        left, right = left + both, right + both
        return RuleCounts(both, left, right, np.full(len(both), float(total)), left * right / total)

    p = p_of_change(drawn(in_a), drawn(in_b))
    assert all((p <= level).mean() <= level for level in (0.05, 0.001))


def test_new_sales_in_small_baskets_are_no_change():
    """A consequent triples, evenly over baskets of all sizes. The size baseline expects it in the large ones."""
    a, b = (
        RuleCounts(*np.array([counts], float).T)
        for counts in ((301, 782, 1062, 10400, 185), (381, 783, 3090, 10300, 401))
    )
    assert p_of_change(a, b) > 0.05


def test_levels_and_the_cap_on_size_are_as_for_evaluate(con):
    rng = np.random.default_rng(4)
    lines = zip(rng.integers(60, size=300).tolist(), rng.integers(8, size=300).tolist(), strict=True)
    store_rows(con, [{"basket": b, "item": i, "kind": i // 2, "day": n % 3} for n, (b, i) in enumerate(lines)])
    result = mine(con, levels="kind", max_basket_size=3, min_confidence=0, max_length=2, rank_by="adjusted_lift")
    compared = result.compare("day > 0", "day < 2").sort_by("rule_id")
    for name, where in (("a", "day > 0"), ("b", "day < 2")):
        recounted = result.evaluate(where=where).sort_by("rule_id")
        for column in ("count", "adjusted_lift"):
            assert compared[f"{column}_{name}"].to_pylist() == pytest.approx(recounted[column].to_pylist())


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ("basket < 2", "basket = 4", r"No basket meets b: basket = 4\. It is added to where .* where=None"),
        ("false", "false", "No basket meets a"),
        ("month = 1", "true", "a is not a valid SQL expression"),
        ("true", "item", "b must be true or false"),
        (None, "true", "a must be text"),
    ],
)
def test_bad_subsets(con, a, b, message):
    with pytest.raises(SqlRulesError, match=message):
        mine(con, "ab×3, a, c", where="basket < 4").compare(a, b)


def test_two_segments_cannot_be_compared(con):
    store_rows(con, [{"basket": key, "item": item, "shop": key % 2} for key in range(6) for item in "ab"])
    with pytest.raises(SqlRulesError, match="mine without segment"):
        mine(con, segment="shop").compare("shop = 0", "shop = 1")


@pytest.mark.parametrize("call", [("compare", "true", "true"), ("shortlist",), ("revenue", "1")])
def test_the_methods_need_rules_but_not_any_rule(con, call):
    method, *arguments = call
    with pytest.raises(SqlRulesError, match="holds itemsets only"):
        getattr(mine_itemsets(con, "ab×3, a, c"), method)(*arguments)
    assert getattr(mine(con).filter("false"), method)(*arguments).num_rows == (method == "revenue")
