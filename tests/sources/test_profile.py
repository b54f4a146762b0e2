import random
from collections import Counter
from itertools import combinations

import duckdb
import pytest
from helpers import baskets_of, cli, store

import sqlrules
from sqlrules.advice.profile import sample

KEYS = {"basket": "basket", "item": "item"}


def random_baskets(count):
    chance = random.Random(1)
    return [[int(30 * chance.random() ** 2) for _ in range(chance.randrange(7))] for _ in range(count)]


@pytest.mark.parametrize("weighted", [False, True])
def test_figures_against_brute_force(weighted):
    rows = [{"items": items, "n": 1 + weighted * (place % 3)} for place, items in enumerate(random_baskets(300))]
    found = sqlrules.profile(":memory:", rows, item="items", weight="n" if weighted else None)
    baskets = [sorted(set(row["items"])) for row in rows for _ in range(row["n"])]
    items = Counter(item for basket in baskets for item in basket)
    pairs = Counter(pair for basket in baskets for pair in combinations(basket, 2))
    sizes, n = sorted(map(len, baskets)), len(baskets)
    assert (found.baskets, found.items, found.sampled) == (n, len(items), False)
    assert found.basket_sizes == (
        0,
        sizes[n // 2 - 1],
        sum(sizes) / n,
        sizes[n * 9 // 10 - 1],
        sizes[n * 99 // 100 - 1],
        6,
    )
    assert found.commonest[:2] == [(item, count, count / n) for item, count in items.most_common(2)]
    assert len(found.ladder) > 4
    for support, least, *frequent in found.ladder:
        assert (least - 1) / n < support <= least / n
        assert frequent == [sum(count / n >= support for count in each.values()) for each in (items, pairs)]


def test_a_large_source_is_sampled_for_pairs_only(monkeypatch):
    baskets = random_baskets(10_000)
    exact = sqlrules.profile(":memory:", baskets)
    monkeypatch.setattr(sample, "_MOST_LINES_IN_FULL", 10_000)
    monkeypatch.setattr(sample, "_SAMPLE_LINES", 10_000)
    found = sqlrules.profile(":memory:", baskets)
    assert found.sampled
    assert "sample" in str(found)
    assert [rung[:3] for rung in found.ladder] == [rung[:3] for rung in exact.ladder]
    estimate, truth = ({rung.min_support: rung.pairs for rung in each.ladder}[0.01] for each in (found, exact))
    assert estimate == pytest.approx(truth, rel=0.2)


def test_giant_baskets_bound_the_work():
    found = sqlrules.profile(":memory:", [range(30_000)] * 2 + [[1, 2]] * 98)
    assert (found.basket_sizes.max, found.ladder[0].pairs, found.ladder[-1].pairs) == (30_000, 1, None)
    assert found.min_support > 0.02


@pytest.mark.parametrize(
    "baskets", [[range(40)] * 2, baskets_of("ab×2, c"), baskets_of("ab×6, a×50, b×50")], ids=["dense", "tiny", "weak"]
)
def test_the_suggestion_finds_rules(baskets):
    found = sqlrules.profile(":memory:", baskets)
    advice = {name: getattr(found, name) for name in ("min_support", "min_confidence", "max_length")}
    assert 0 < len(sqlrules.mine(":memory:", baskets, **advice)) < 2000


@pytest.mark.parametrize("baskets", [[], [[]], baskets_of("a, a, b")])
def test_nothing_to_suggest(baskets):
    found = sqlrules.profile(":memory:", baskets)
    assert (found.baskets, found.min_support) == (len(baskets), None)
    assert "No support can be suggested" in str(found)


def test_nothing_is_written(path, save, tmp_path):
    with duckdb.connect(path) as con:
        store(con, [["<b>", "x"]] * 3)
    before = path.read_bytes()
    with duckdb.connect(path, read_only=True) as con:
        assert "&lt;b&gt;" in sqlrules.profile(con, "sales", **KEYS)._repr_html_()
    assert "Suggested: min_support=" in cli("profile", path, "sales", "--basket", "basket", "--item", "item").stdout
    assert path.read_bytes() == before
    assert "1 basket" in cli("profile", tmp_path / "new.duckdb", save("a,b\n"), "--shape", "baskets").stdout
    assert not (tmp_path / "new.duckdb").exists()
