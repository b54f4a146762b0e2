"""A cart holds its items' ancestors, which `rules_levels` keeps."""

from helpers import mine, store_rows

CATEGORIES = {"milk": "dairy", "butter": "dairy", "bread": "bakery", "soap": "home"}


def mine_with_levels(con, **options):
    baskets = [["milk", "bread"], ["butter", "bread"], ["soap"]]
    rows = [
        {"basket": key, "item": item, "category": CATEGORIES[item]}
        for key, items in enumerate(baskets)
        for item in items
    ]
    store_rows(con, rows)
    return mine(con, levels=["category"], min_count=2, **options)


def test_a_cart_meets_rules_about_its_categories(con):
    assert sorted(mine_with_levels(con).recommend(["milk"])["item"].to_pylist()) == ["bread", "category=bakery"]


def test_a_category_that_the_cart_has_is_not_offered(con):
    assert mine_with_levels(con).recommend(["milk", "bread"]).num_rows == 0


def test_the_ancestors_are_stored(con):
    mine_with_levels(con)
    assert dict(con.execute("FROM rules_levels").fetchall()) == {k: f"category={v}" for k, v in CATEGORIES.items()}
