"""`recommend`, `recommend_all`, the macro, the recommender and `backtest` all follow from the same offers."""

import pickle
import random
from collections import Counter

import apply_oracle as brute
import oracle
import pytest
from helpers import store, store_rows
from hypothesis import assume, given
from strategies import random_sales, seeds

import sqlrules
from sqlrules.recommending.choosing import many_baskets


class Shop:
    """A feed or mined rules from half of some baskets, and random arguments to recommend with."""

    def __init__(self, con, rng):
        self.rows = [row | {"old": int(row["basket"] or 0) % 2 == 0} for row in random_sales(rng, 30, 7)]
        choices = {"segment": "store", "weight": "times", "levels": ["family", "aisle"][: rng.randint(1, 2)]}
        self.options = {name: value for name, value in choices.items() if rng.random() < 0.4}
        store_rows(con, self.rows)
        if "levels" in self.options:  # items are text then, and each has the ancestors that it was mined with
            con.execute("ALTER TABLE sales ALTER item TYPE VARCHAR")
            con.execute("UPDATE sales SET family = (item < 'c')::TEXT, aisle = 'one'")
            con.execute("UPDATE sales SET aisle = NULL WHERE item IS NULL")
            self.rows = con.sql("FROM sales").to_arrow_table().to_pylist()
        self.old = [row for row in self.rows if row["old"]]
        segments = oracle.segments(self.old, self.options)
        assume(any(segment.items for segment in segments.values()))  # or else mining refuses the source
        arguments = {"basket": "basket", "item": "item", "where": "old", "into": "ours", **self.options}
        if is_feed := rng.random() < 0.6:
            self.result = sqlrules.bought_together(con, "sales", **arguments)
        else:
            self.result = sqlrules.mine(con, "sales", min_count=1, max_length=3, engine="apriori", **arguments)
        self.rules = self.result.to_arrow().to_pylist()
        self.totals = {value: each.total for value, each in segments.items()}
        self.items = sorted({row["item"] for row in self.rows} - {None})
        self.default = "score" if is_feed else "confidence"
        self.how = {
            "n": rng.randint(1, 5),
            "rank_by": rng.choice([None, None, None, "lift", "leverage"]),
            "fill": rng.random() < 0.5,
            "only": rng.choice([None, None, rng.sample(self.items, len(self.items) // 2)]),
        }

    def best_sellers(self, segment):
        baskets = [basket for basket in brute.baskets(self.old, self.options) if basket.segment == segment]
        sold = Counter(item for basket in baskets for item in [*basket.items & {*self.items}] * basket.weight)
        return sorted(sold, key=lambda item: (-sold[item], item))

    def offers(self, segment, cart, by_rules=True):
        n, rank_by, fill, only = self.how.values()
        rules = brute.of_segment(self.rules, segment) if by_rules else []
        offers = brute.recommend(rules, self.totals, cart, n, rank_by or self.default, only)
        blank = dict.fromkeys(["confidence", "lift", "rule_id", *({self.default} & {"score"})])
        blank |= {"segment": segment} if "segment" in self.options else {}
        for item in self.best_sellers(segment) if fill or not by_rules else ():
            if item not in cart | {offer["item"] for offer in offers} and (only is None or item in only):
                offers.append({**blank, "item": item, "rank": len(offers) + 1})
        return offers[:n]


@given(rng=seeds)
def test_one_cart_and_every_basket(shared_con, rng):
    shop = Shop(shared_con, rng)
    result, baskets = shop.result, brute.baskets(shop.rows, shop.options)
    expected = [{"basket": each.key, **row} for each in baskets for row in shop.offers(each.segment, each.items)]
    brute.assert_same(result.recommend_all("sales", **shop.how), expected)

    recommender = pickle.loads(pickle.dumps(result.recommender()))
    for number, basket in enumerate(brute.baskets(shop.old, shop.options)):
        cart = sorted(basket.items & {*shop.items}) * 2
        expected = [row for segment in shop.totals for row in shop.offers(segment, basket.items)]
        served = [offer._asdict() for offer in recommender.recommend(cart, **shop.how)]
        assert sorted(served, key=brute.row_key) == sorted(expected, key=brute.row_key)
        own = recommender.recommend(cart, segment=basket.segment, **shop.how)
        assert [offer._asdict() for offer in own] == shop.offers(basket.segment, basket.items)
        if number == 0:
            answer = result.recommend(cart, **shop.how)
            assert [list(row.items()) for row in answer.to_pylist()] == [list(row.items()) for row in served]

    shop.how |= {"fill": False, "only": None}  # which the macro lacks
    for cart in [basket.items for basket in baskets[:2]]:
        arguments = [sorted(cart) * 2 or [None], shop.how["n"], shop.how["rank_by"]]
        call = shared_con.sql("FROM sqlrules_recommend('ours', ?, ?, ?)", params=arguments).to_arrow_table()
        brute.assert_same(call, [row for segment in shop.totals for row in shop.offers(segment, cart)])


@pytest.mark.parametrize(("n", "rank_by"), [(7, "score"), (7, "lift"), (10**9, "score")])
def test_many_offers_that_are_chosen_a_few_baskets_at_a_time(con, monkeypatch, caplog, n, rank_by):
    monkeypatch.setattr(many_baskets, "_ROWS_AT_ONCE", 100)
    rng = random.Random(0)
    store(con, baskets := [rng.sample(range(50), rng.randint(1, 8)) for _ in range(60)])
    feed = sqlrules.bought_together(con, "sales", basket="basket", item="item")
    rules, carts = feed.to_arrow().to_pylist(), con.sql("SELECT basket, list(item) FROM sales GROUP BY 1").fetchall()
    expected = [
        {"basket": key, **offer}
        for key, cart in carts
        for offer in brute.recommend(rules, {None: len(baskets)}, set(cart), n, rank_by, None)
    ]
    with caplog.at_level("DEBUG", "sqlrules"):
        brute.assert_same(feed.recommend_all(n=n, rank_by=rank_by), expected)
    assert caplog.text.count("best offers of items that it lacks") > 2


@given(rng=seeds)
def test_backtest(shared_con, rng):
    shop = Shop(shared_con, rng)
    hidden, rest = brute.hide_one_item([row for row in shop.rows if not row["old"]], shop.options)
    carts = brute.baskets(rest, shop.options)
    try:
        found = shop.result.backtest(where="NOT old", **shop.how).to_pylist()
    except sqlrules.SqlRulesError as error:  # so few baskets may by chance be just like the mined ones
        assert not carts or ("very baskets" in str(error) and len(carts) < 4)
        return
    expected = {}
    for segment in {cart.segment for cart in carts} & {value for value, total in shop.totals.items() if total}:
        for method in ("rules", "best sellers"):
            trials = [
                (cart.weight, hidden[segment, cart.key], [row["item"] for row in offers])
                for cart in carts
                if cart.segment == segment
                for offers in [shop.offers(segment, cart.items, method == "rules")]
            ]
            expected[segment, method] = pytest.approx(brute.backtest(trials, set(shop.best_sellers(segment))), abs=1e-9)
    assert {(row.pop("segment", None), row.pop("method")): row for row in found} == expected
