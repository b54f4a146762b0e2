"""Defaults and notes that keep right counts from misleading."""

import random
import re

import pytest
from helpers import mine, mine_itemsets, rules, store_rows


def lines(baskets, **columns):
    return [{"basket": key, "item": item, **columns} for key, items in enumerate(baskets) for item in items]


@pytest.mark.parametrize("options", [{"min_support": 0.05}, {"min_support": "auto", "top": 9, "rank_by": "support"}])
def test_one_basket_makes_no_rule_in_a_segment_unless_asked(con, options):
    store_rows(con, lines(["ab", "ab"], land="France") + lines(["xy"], land="Malta"))
    assert set(rules(mine(con, segment="land", **options))) == {"a>b", "b>a"}
    assert len(mine(con, segment="land", min_count=1, **options)) == len(mine(con, where="item < 'x'", **options)) + 2


def test_advice_on_segments_names_the_count_that_it_needs(con):
    store_rows(con, lines(["ab", "c"], land="Malta"))
    assert "try min_support=0.5 with min_count=1" in mine(con, segment="land", min_support=0.5).notes[-1]
    assert len(mine(con, segment="land", min_support=0.5, min_count=1)) == 2


def test_print_leads_with_the_large_segments(con):
    tiny = lines(["xy", "xy", *"zzzzzzzz"], land="Malta")
    store_rows(con, tiny + lines(["ab", "cd"] * 90, land="France") + lines(["fg", "hi", "e"] * 40, land=None))
    result = mine(con, segment="land")
    assert re.findall("France|NULL|Malta", result.summary()) == ["France", "NULL", "France", "NULL", "Malta"]
    assert "Malta" in result.filter("lift > 4").summary(1)


@pytest.mark.parametrize("kind", ["VARCHAR[]", "VARCHAR[2]"])
def test_across_compares_the_members_of_lists_by_bytes(con, kind):
    tags = {"r": ["red", "mug"], "b": ["blue", "mug"], "M": ["MUG", None], "t": ["tea", None], "n": None}
    store_rows(con, [{**row, "tags": tags[row["item"]]} for row in lines([tags] * 2)])
    con.execute(f"ALTER TABLE sales ALTER tags TYPE {kind}; SET default_collation = 'nocase'")
    everything = set(rules(mine(con, max_length=2)))
    assert everything - set(rules(mine(con, across="tags", max_length=2))) == {"r>b", "b>r"}


def test_excluding_an_absent_item_is_a_note(con, engine):
    result = mine(con, "abc×2", exclude=["bag", "c", "gift"], engine=engine)
    assert set(rules(result)) == {"a>b", "b>a"}
    assert re.match("exclude: the item 'bag' is not in the data.*'gift'", result.notes[0])
    assert len(mine(con, [[1, 2]] * 2, exclude=["bag"], engine=engine)) == 2


SMALL = [[1000 + key % 7, 2000 + key] for key in range(200)]


@pytest.mark.parametrize("miner", [mine, mine_itemsets])
@pytest.mark.parametrize(("options", "copies"), [({}, 1), ({}, 3), ({"levels": ["group"]}, 1)])
def test_giant_baskets_are_measured_in_distinct_items(con, miner, options, copies):
    giants = [range(start, start + 60) for start in range(3)]
    store_rows(con, [{**row, "group": row["item"] // 10} for row in lines(giants + SMALL)] * copies)
    options = {"min_count": 2, "max_length": 2, **options}
    before = len(result := miner(con, **options))
    assert re.search(
        "3 giant baskets of 203, with 60 items or more. About 100% .* max_basket_size=59 ", result.notes[0]
    )
    assert len(miner(con, max_basket_size=59, **options)) < before / 2


def test_no_note_on_giants_that_the_rules_do_not_need(con):
    giants = [random.Random(seed).sample(range(5000, 9000), 90) for seed in range(2)]
    result = mine(con, giants + SMALL + [range(6)] * 5, min_count=3)
    assert len(result) > 500
    assert result.notes == ()
    assert mine(con, [[1] * 80 + [2]] * 2 + SMALL, min_count=2).notes == ()


def test_a_repeated_order_is_called_that(con):
    result = mine(con, [range(60)] * 3 + SMALL, min_count=2, max_length=2)
    assert result.notes == ("Most rules come from one order of 60 items that occurs 3 times.",)
