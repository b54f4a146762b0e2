"""Returns are no purchases, and each cancels its buyer's latest earlier purchase of the same item and quantity."""

import random
from collections import Counter, defaultdict
from datetime import date, timedelta
from typing import NamedTuple

import pytest
from exports import write
from helpers import store_rows

import sqlrules

UNKNOWN = (None, "guest", "0", "-1")
NAMED = {"basket": "basket", "item": "item"}


class Row(NamedTuple):
    basket: int
    item: str
    quantity: int | None
    customer: str | None
    date: date | None
    region: str = "north"


def random_rows(seed):
    """Return sales among so few buyers, days and items that returns repeat, tie and come before their purchases."""
    chance, rows = random.Random(seed), []
    for basket in range(100, 250):
        customer, region = chance.choice([*"uvwxyz" * 2, *UNKNOWN]), chance.choice(["north", "south"])
        day = date(2024, 1, 28) + timedelta(chance.randrange(8)) if chance.random() < 0.95 else None
        for _ in range(chance.randint(1, 4)):
            quantity = chance.choice([1, 1, 1, 1, 2, 2, -1, -1, -2, 0, None])
            rows.append(Row(basket, chance.choice("abc"), quantity, customer, day, region))
    return chance.sample(rows, len(rows))


def purchases(rows, segmented=False):
    """Return the rows that stand, by keeping a stack of purchases for each buyer, item and quantity."""
    standing, stacks = Counter(row for row in rows if row.quantity is None or row.quantity > 0), defaultdict(list)
    known = [row for row in rows if row.quantity and row.date and row.customer not in UNKNOWN]
    for row in sorted(known, key=lambda row: (row.date, row.quantity < 0, segmented and row.region, row.basket)):
        stack = stacks[row.customer, row.item, abs(row.quantity)]
        if row.quantity > 0:
            stack.append(row)
        elif stack:
            standing[stack.pop()] -= 1
    return list(standing.elements())


def lines_of(rows):
    return sorted((row.basket, row.item) for row in rows)


def store(con, rows, name="sales"):
    store_rows(con, [row._asdict() for row in rows], name)
    return name


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("segment", [None, "region"])
def test_returns_cancel_as_a_stack_does(seed, segment, shared_con, read):
    rows = random_rows(seed)
    standing = purchases(rows, segmented=bool(segment))
    assert read(store(shared_con, rows), segment=segment, **NAMED) == lines_of(standing)
    not_purchases = sum(row.quantity is not None and row.quantity <= 0 for row in rows)
    assert read.lines.returns == (not_purchases, len(rows) - len(standing) - not_purchases)
    assert read.lines.returns.cancelled > 10


@pytest.mark.parametrize(
    ("day", "quantity"), [("%Y-%m-%d", "{}"), ("%d.%m.%Y", "{},0"), ("%m/%d/%Y 09:00", "{}.00"), ("%Y%m%d", "{}")]
)
def test_a_text_file_gives_the_same_purchases(day, quantity, tmp_path, read):
    rows = random_rows(0)
    cells = [
        row._replace(
            date=row.date and row.date.strftime(day), quantity="" if row.quantity is None else quantity.format(row[2])
        )
        for row in rows
    ]
    lines = read(write(tmp_path / "orders.csv", ",".join(Row._fields), cells), **NAMED)
    assert [(int(basket), item) for basket, item in lines] == lines_of(purchases(rows))


def test_a_line_without_a_time_stands_beside_an_equal_one_that_is_cancelled(shared_con, read):
    day = date(2024, 3, 1)
    rows = [Row(1, "a", 1, "u", day), Row(1, "a", 1, "u", None), Row(2, "a", -1, "u", day), Row(3, "b", 1, "u", day)]
    assert read(store(shared_con, rows), customer="customer", time="date", **NAMED) == [(1, "a"), (3, "b")]
    assert read.lines.returns == (1, 1)


def test_a_time_of_day_orders_the_lines_of_one_day(save, read):
    text = "order,item,qty,customer,date,time\n" + "".join(
        f"{order},tea,{quantity},ann,2024-03-01,{clock}\n"
        for order, quantity, clock in [(1, 1, "9:00"), (2, 1, "9:30"), (3, -1, "10:00"), (4, 1, "11:00")]
    )
    assert read(save(text), basket="order", item="item") == [("1", "tea"), ("4", "tea")]


@pytest.mark.parametrize("unknown", [0, -1])
def test_a_number_for_an_unknown_buyer_cancels_nothing(unknown, shared_con, read):
    day = date(2024, 1, 1)
    rows = [
        Row(1, "a", 1, unknown, day),
        Row(2, "a", -1, unknown, day),
        Row(3, "a", 1, 7, day),
        Row(4, "a", -1, 7, day),
    ]
    assert read(store(shared_con, rows), **NAMED) == [(1, "a")]


def test_the_same_basket_number_in_two_segments_is_two_baskets(shared_con, read):
    first, second = date(2024, 1, 1), date(2024, 1, 2)
    rows = [Row(1, "a", 1, "u", first), Row(1, "a", 1, "u", second, "south"), Row(2, "a", -1, "u", second)]
    assert read(store(shared_con, rows), segment="region", time="date", **NAMED) == [(1, "a")]


@pytest.mark.parametrize("without", ["customer", "time"])
def test_without_a_buyer_or_a_time_nothing_is_cancelled(without, shared_con, read):
    rows = random_rows(1)
    kept = [row for row in rows if row.quantity is None or row.quantity > 0]
    assert read(store(shared_con, rows), **NAMED, **{without: None}) == lines_of(kept)


def test_where_comes_first_and_keeps_its_numbers(shared_con, read):
    rows = random_rows(2)
    positive = [row for row in rows if (row.quantity or 0) > 0]
    assert read(store(shared_con, rows), where="Quantity > 0", **NAMED) == lines_of(positive)
    assert "Left out" not in " ".join(read.notes)
    northern = [row for row in rows if row.region == "north"]
    assert read("sales", where="region = 'north'", **NAMED) == lines_of(purchases(northern))


def test_one_note_says_what_was_found_and_left_out(save, read):
    read(save("order,item,qty,customer,date\n1,tea,1,ann,2024-03-01\n1,jam,1,ann,2024-03-01\n2,jam,-1,ann,2024-03-02"))
    assert read.notes == [
        "Found the columns: basket 'order', item 'item', quantity 'qty', customer 'customer', time 'date'. "
        "Left out 1 line with a quantity at or below zero, and 1 purchase that those returns cancel."
    ]


@pytest.fixture(scope="module")
def raw_and_clean(shared_con):
    rows = random_rows(3)
    return store(shared_con, rows, "raw"), store(shared_con, purchases(rows), "clean")


@pytest.mark.parametrize(
    ("call", "options"),
    [
        ("mine", {"min_count": 2}),
        ("mine_itemsets", {"min_count": 2}),
        ("bought_together", {}),
        ("themes", {}),
        ("substitutes", {"within": "region"}),
    ],
)
def test_every_mining_call_leaves_returns_out(call, options, shared_con, raw_and_clean):
    results = (getattr(sqlrules, call)(shared_con, source, **NAMED, **options) for source in raw_and_clean)
    raw, clean = ((result.baskets, result.to_arrow().to_pylist()) for result in results)
    assert raw == clean
    assert raw[0] == len({row.basket for row in purchases(random_rows(3))})


def test_profile_leaves_returns_out(shared_con, raw_and_clean):
    assert sqlrules.profile(shared_con, "raw", **NAMED).baskets == len({row[0] for row in purchases(random_rows(3))})


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("evaluate", {}),
        ("recommend_all", {}),
        ("matches", {}),
        ("revenue", {"amount": "coalesce(quantity, 1)"}),
        ("compare", {"a": "region = 'north'", "b": "region = 'south'"}),
    ],
)
def test_every_applying_call_leaves_returns_out(method, arguments, shared_con, raw_and_clean):
    result = sqlrules.mine(shared_con, "raw", **NAMED, min_count=2, min_confidence=0.1)
    raw, clean = (getattr(result, method)(source=source, **arguments).to_pylist() for source in (None, "clean"))
    assert raw
    assert raw == clean
