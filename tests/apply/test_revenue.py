"""revenue, against a look at each line."""

import random

import pytest
from helpers import mine, store_rows

from sqlrules import SqlRulesError
from sqlrules.counting import matching


def sales(seed):
    """With repeated lines, returns, NULLs, and products that stand in two categories."""
    rng = random.Random(seed)
    return [
        {
            "basket": key,
            "item": (item := rng.choice([*"aabbcdef", None])),
            "kind": rng.choice(["x", "y", None]) if item in ("a", None) else "xyz"[ord(item) % 3],
            "price": rng.choice([1, 2, 5, -3, None]),
            "shop": key % 2,
            "day": rng.randrange(2),
            "times": 1 + key % 3,
        }
        for key in range(60)
        for _ in range(rng.randint(1, 6))
    ]


def by_brute_force(rules, rows, options):
    def nodes(row):
        return {row["item"], f"kind={row['kind']}"} if "levels" in options else {row["item"]}

    def weight(row):
        return row["times"] if "weight" in options else 1

    itemsets, touched = [{*rule["antecedent"], *rule["consequent"]} for rule in rules], []
    for row in rows:
        basket = set().union(*(nodes(other) for other in rows if other["basket"] == row["basket"]))
        touched += [row] if any(items <= basket and items & nodes(row) for items in itemsets) else []
    return {
        "baskets": sum({row["basket"]: weight(row) for row in touched}.values()),
        "lines": sum(map(weight, touched)),
        "amount": sum((row["price"] or 0) * weight(row) for row in touched),
        "total": sum((row["price"] or 0) * weight(row) for row in rows),
    }


@pytest.mark.parametrize("options", [{}, {"levels": "kind"}, {"levels": "kind", "weight": "times"}])
def test_each_line_counts_once(con, monkeypatch, options):
    monkeypatch.setattr(matching, "CHUNK_ROWS", 50)
    store_rows(con, rows := sales(len(options)))
    result = mine(con, min_support=0.1, min_confidence=0, top=12, **options)
    (found,) = result.revenue("price").to_pylist()
    assert found == by_brute_force(result.to_arrow().to_pylist(), rows, options)
    assert 0 < found["lines"] < len(rows) * (2 if "weight" in options else 1)


def test_a_row_for_each_segment_and_group(con):
    store_rows(con, rows := sales(3))
    result = mine(con, segment="shop", min_confidence=0, top=6)
    expected = [
        {"segment": shop, "group_value": day}
        | by_brute_force(
            result.filter(f"segment = {shop}").to_arrow().to_pylist(),
            [row for row in rows if (row["shop"], row["day"]) == (shop, day)],
            {},
        )
        for shop in range(2)
        for day in range(2)
    ]
    assert result.revenue("price", by="day").to_pylist() == expected


def test_one_rule_has_the_amounts_of_evaluate(con):
    store_rows(con, sales(4))
    result = mine(con, min_support=0.1, min_confidence=0, top=1)
    (rule,), (found,) = result.evaluate(amount="price").to_pylist(), result.revenue("price").to_pylist()
    assert (found["baskets"], found["amount"]) == (rule["count"], rule["antecedent_amount"] + rule["consequent_amount"])


@pytest.mark.parametrize(("amount", "message"), [(None, "amount must be text"), ("item", "amount must be a number")])
def test_bad_amounts(con, amount, message):
    with pytest.raises(SqlRulesError, match=message):
        mine(con, "ab×3").revenue(amount)
