"""Every call equals brute force, on baskets that were not the mined ones."""

import apply_oracle as brute
import oracle
import pytest
from helpers import mine, store_rows
from hypothesis import assume, given
from strategies import random_sales, seeds

from sqlrules.counting import matching


@pytest.fixture(autouse=True, scope="module")
def small_chunks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matching, "CHUNK_ROWS", 150)
        yield


class Case:
    """Rules that were mined on most baskets, to be applied to all."""

    def __init__(self, con, rng, levels=True):
        self.rows = [
            {
                **row,
                "old": int(row["basket"] or 0) % 4 > 0,
                "till": rng.choice([1, 1, 1, 2, None]),
                "price": rng.choice([1, 2, 30, -4, None]),
            }
            for row in random_sales(rng, most_baskets=16, most_items=5)
        ]
        self.rows[0]["price"] = 5
        families = {}
        for row in self.rows:  # amounts are refused if a product changes its family after mining
            row["family"], row["aisle"] = families.setdefault(row["item"], (row["family"], row["aisle"]))
            row["old"] |= row["basket"] is None
        choices = {"segment": "store", "weight": "times", "max_basket_size": 4}
        choices |= {"levels": ["family", "aisle"][: rng.randint(1, 2)]} if levels else {}
        self.options = {name: value for name, value in choices.items() if rng.random() < 0.4}
        old = oracle.segments([row for row in self.rows if row["old"]], self.options)
        assume(any(segment.items for segment in old.values()))  # or else mining refuses the source
        store_rows(con, self.rows)
        thresholds = {"min_count": rng.randint(1, 2), "min_confidence": rng.choice([0, 0.5]), "max_length": 4}
        self.result = mine(con, where="old", engine="apriori", **thresholds, **self.options)
        if rng.random() < 0.3:
            self.result = self.result.filter("leverage >= 0")
        self.rules = self.result.to_arrow().to_pylist()
        self.totals = {value: segment.total for value, segment in old.items()}
        self.n, self.rank_by = rng.randint(1, 4), rng.choice(["lift", "confidence", "leverage", "support"])

    def baskets(self, by=None):
        return brute.baskets(self.rows, self.options, by)

    def offers(self, cart):
        segments = {rule.get("segment") for rule in self.rules}
        return [
            row
            for segment in segments
            for row in brute.recommend(brute.of_segment(self.rules, segment), self.totals, cart, self.n, self.rank_by)
        ]


def check_recommend_all(case):
    expected = brute.recommend_all(case.rules, case.totals, case.baskets(), case.n, case.rank_by)
    brute.assert_same(case.result.recommend_all("sales", case.n, rank_by=case.rank_by), expected)


def check_matches(case):
    brute.assert_same(case.result.matches("sales"), brute.matches(case.rules, case.baskets()))


def check_evaluate(case, rng):
    by, amount = rng.choice([None, "till", "store"]), rng.choice([None, "price", "price"])
    expected = brute.evaluate(case.rules, case.baskets(by), grouped=bool(by), priced=bool(amount))
    brute.assert_same(case.result.evaluate("sales", by=by, amount=amount), expected)


def check_evaluate_gives_back_what_was_mined(case):
    brute.assert_same(case.result.evaluate().select(case.result.to_arrow().column_names), case.rules)


@given(rng=seeds)
def test_calls_on_many_baskets(shared_con, rng):
    case = Case(shared_con, rng)
    check_recommend_all(case)
    check_matches(case)
    check_evaluate(case, rng)
    check_evaluate_gives_back_what_was_mined(case)


@given(rng=seeds)
def test_one_cart_in_python_and_in_sql(shared_con, rng):
    case = Case(shared_con, rng, levels=False)
    shared_con.register("chosen", case.result.to_arrow())
    items = sorted({row["item"] for row in case.rows} - {None})
    for _ in range(2):
        cart = rng.choices(items, k=rng.randint(1, 3))
        expected = case.offers(set(cart))
        brute.assert_same(case.result.recommend(cart, case.n, rank_by=case.rank_by), expected)
        call = shared_con.sql("FROM sqlrules_recommend('chosen', ?, ?, ?)", params=[cart, case.n, case.rank_by])
        brute.assert_same(call.to_arrow_table(), expected)
    mined_segments = [segment for segment, total in case.totals.items() if total and "segment" in case.options]
    for segment in mined_segments:
        found = case.result.recommend(cart, case.n, rank_by=case.rank_by, segment=segment)
        brute.assert_same(found, brute.of_segment(expected, segment))
