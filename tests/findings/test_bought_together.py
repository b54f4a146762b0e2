"""A feed is an ordinary result of rules, with scores that only the baskets decide."""

import random
from collections import Counter

import duckdb
import oracle
import pytest
from helpers import mine, objects, rules, store, store_rows
from hypothesis import assume, given
from strategies import random_sales, seeds

import sqlrules
from sqlrules.recommending.feed import sample, tuning
from sqlrules.store.upkeep import drop_result

KEYS = {"basket": "basket", "item": "item"}


def feed_of(con, baskets=None, **options):
    if baskets is not None:
        store(con, baskets)
    return sqlrules.bought_together(con, "sales", **KEYS, **options)


def by_key(result):
    return {(row.get("segment"), row["rule_id"]): row for row in result.to_arrow().to_pylist()}


def kits(seed, baskets=3000):
    """Synthetic: each basket has most of three kits, and each item is in many kits."""
    rng = random.Random(seed)
    all_kits = [rng.sample(range(150), 4) for _ in range(300)]
    return [[item for kit in rng.sample(all_kits, 3) for item in kit if rng.random() < 0.9] for _ in range(baskets)]


def survey(seed, people):
    """Synthetic: one of four answers to each question."""
    rng = random.Random(seed)
    return [[f"{question}={rng.randrange(4)}" for question in range(14)] for _ in range(people)]


@given(rng=seeds)
def test_its_rules_are_the_mined_pairs(shared_con, rng):
    rows = random_sales(rng)
    store_rows(shared_con, rows)
    choices = {"segment": "store", "weight": "times", "levels": ["family"], "max_basket_size": 4}
    choices["exclude"] = [row["item"] for row in rows if row["item"] is not None][:1]
    options = {name: value for name, value in choices.items() if rng.random() < 0.4}
    assume(any(segment.items for segment in oracle.segments(rows, options).values()))  # or else it is refused
    found = by_key(feed_of(shared_con, **options))
    mined = by_key(mine(shared_con, min_count=1, min_confidence=0, max_length=2, engine="apriori", **options))
    assert all(row.pop("score") > 0 for row in found.values())
    assert found.items() <= mined.items()
    # A category is never offered. It may be linked to one item by a line without an item, which teaches nothing.
    assert all("family=" in str(mined[key]["antecedent"] + mined[key]["consequent"]) for key in mined.keys() - found)


def test_scores_do_not_depend_on_order_threads_memory_or_weights():
    baskets = [sorted(set(basket)) for basket in kits(0, 200)]
    rows = [{"basket": key, "item": item, "times": 1 + key % 3} for key, each in enumerate(baskets) for item in each]
    with duckdb.connect(config={"threads": 1}) as con:
        store_rows(con, rows)
        weighted = by_key(feed_of(con, weight="times"))
    with duckdb.connect(config={"threads": 3, "memory_limit": "1GB"}) as con, pytest.MonkeyPatch.context() as patch:
        patch.setattr("sqlrules.counting.integer_baskets._BYTES_PER_LINE", 100_000)  # so that they come in batches
        repeated = [basket for key, basket in enumerate(baskets) for _ in range(1 + key % 3)]
        assert by_key(feed_of(con, repeated[::-1])) == weighted


def test_every_item_has_rules_and_true_counts_also_from_a_sample(con, monkeypatch):
    monkeypatch.setattr(sample, "MOST_LINES", 0)
    monkeypatch.setattr(sample, "_SAMPLED_BASKETS", 0)
    baskets = [*kits(1, 1500), [-1, 5], *[[-2]] * 500, [-2, 7], *[[-3, -4]] * 500, [-5]]
    found = feed_of(con, baskets).to_arrow().to_pylist()
    pairs = Counter((one, other) for basket in map(set, baskets) for one in basket for other in basket - {one})
    assert all(row["count"] == pairs[row["antecedent"][0], row["consequent"][0]] for row in found)
    per_item = Counter(row["antecedent"][0] for row in found)
    assert per_item.keys() == {one for one, _ in pairs}
    assert max(per_item.values()) in {choice.most_rules for choice in tuning.CHOICES}


@pytest.mark.slow
@pytest.mark.parametrize(("baskets", "fewer_choices"), [(kits, 1), (survey, -1)])
def test_the_data_chooses_what_pays(con, monkeypatch, baskets, fewer_choices):
    def hit_rate():
        feed = feed_of(con, where="basket < 5000")
        return feed.backtest(where="basket >= 5000")["hit_rate"][0].as_py()

    store(con, baskets(2, 5500))
    tuned = hit_rate()
    monkeypatch.setattr(tuning, "CHOICES", tuning.CHOICES[:fewer_choices])
    assert tuned > hit_rate() + 0.02


def test_it_serves_as_rules_and_leads_with_no_fluke(con, tmp_path):
    feed = feed_of(con, "ab×30, a×10, b×10, c×50, xy")
    assert str(feed).split("score\n")[1].split()[0] in "ab"
    for table in (feed.to_arrow(), feed.to_arrow("measures"), feed.evaluate()):
        assert table["count"].to_pylist() == [30, 30, 1, 1]
    assert feed.to_arrow("itemsets")["count"].to_pylist() == [50, 40, 40, 30, 1, 1, 1]
    assert set(rules(sqlrules.load(con, "bought_together").filter("score > 0.1"))) == {"a>b", "b>a"}
    assert "score" in feed.export(tmp_path / "feed.csv").read_text()
    assert feed.report(tmp_path / "feed.html").stat().st_size
    assert len(feed.to_mlxtend()) == 4
    assert feed.filter("consequent = ['a']").shortlist()["added"].to_pylist() == [30]
    drop_result(con, "bought_together")
    assert objects(con) == ["sales"]


def test_baskets_without_a_pair_give_an_empty_feed(con):
    feed = feed_of(con, "a×2, b")
    assert len(feed) == 0 and "no rules" in str(feed)
    assert [offer.item for offer in feed.recommender().recommend([], fill=True)] == ["a", "b"]
