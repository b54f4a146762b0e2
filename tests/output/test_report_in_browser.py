"""The report as its reader uses it, on a desktop and on a phone."""

import json
import re

import duckdb
import pytest
from helpers import mine, store_rows
from report_page import SIZES, Page, sheet_of

import sqlrules
from sqlrules.output.report import selection

TAB, ENTER = "\ue004", "\ue007"
NAMES = {"gin": "Gin", "tonic": "Ben's crème tonic", "lime": "Lime", "tea": "Original tea", "jam": "Berry jam"}
OPTIONS = {"labels": "name", "min_count": 8, "min_confidence": 0.05, "max_length": 3}


@pytest.fixture(scope="module")
def shop(sales, tmp_path_factory):
    """A result, its report with revenue, and a report by store whose revenue comes from half of the baskets."""
    folder = tmp_path_factory.mktemp("shop")
    with duckdb.connect() as con:
        store_rows(con, [row | {"name": NAMES.get(row["item"], row["item"])} for row in sales])
        by_store = mine(con, segment="store", into="by_store", **OPTIONS)
        by_store.report(folder / "stores.html", amount="price", where="basket < 300")
        result = mine(con, **OPTIONS)
        yield result, result.report(folder / "shop.html", amount="price"), folder / "stores.html"


@pytest.fixture
def desktop(browser):
    """Opens a page. No test may leave an error in the browser's log."""
    browser.get_log("browser")
    yield lambda path, size="desktop", **state: Page(browser, path, size, **state)
    assert browser.get_log("browser") == []


@pytest.fixture(params=SIZES)
def show(desktop, request):
    """The same, at each size of screen."""
    return lambda path, **state: desktop(path, request.param, **state)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "rules.html"


def test_a_product_that_brings_most_of_a_themes_revenue_is_named(con, sales, out, desktop):
    store_rows(con, [row | {"item": row["item"].replace("jam", "s/6 jam")} for row in sales])
    mine(con, min_count=8, min_confidence=0.6).report(out, amount="if(item = 'lime', 100, 1)")
    page = desktop(out)
    assert re.search(r"lime alone brings 9\d\.\d% of the revenue", page.text(".card"))
    assert "alone brings" not in page.texts(".card")[1]
    page.click("#to-products")
    rules = [int(text.split()[0].replace("no", "0")) for text in page.texts(".products .muted")]
    assert rules == sorted(rules, reverse=True)


def test_from_a_theme_to_a_product_and_all_its_partners(shop, show):
    result, path, _ = shop
    page = show(path)
    assert sorted(page.texts(".card:first-child .name")) == ["Ben's crème tonic", "Gin", "Lime"]
    assert re.fullmatch(r"[\d,]+\.00 revenue", page.texts(".headline")[0])
    page.type("find", "gin")
    assert page.texts(".products .name") == ["Gin", "Original tea"]
    page.click(".products a")
    assert set(page.texts(".leading .row-link")[:2]) == {"Ben's crème tonic", "Lime"}
    assert re.search(r"lift [\d.]+, by chance [\d.]+", page.text(".following li:first-child"))
    pairs = result.filter("antecedent = ['gin'] AND len(consequent) = 1").to_arrow()
    assert f"in {max(pairs['count'].to_pylist())} baskets" in page.text("#view p:not(.hint)")

    page.click(".leading .onward")
    assert (
        page.text("#statement") == f"{len(result.filter('list_contains(consequent, $$gin$$)'))} rules that lead to Gin."
    )
    assert all("Gin" in cell for cell in page.column("Also hold"))
    lengths = [row.count(" + ") for row in page.texts("tbody tr")]
    assert lengths == sorted(lengths) and lengths[0] == 0 < lengths[-1]
    page.click("[name=side] [value=antecedent]")
    assert all("Gin" in cell for cell in page.column("Baskets with"))


def test_the_narrowed_rules_are_passed_on_whole_with_their_filters(shop, show, tmp_path):
    result, path, _ = shop
    page = show(path, view="rules")
    page.type("without", "jam")
    page.type("confidence", "10")
    kept = result.filter("confidence >= 0.1 AND 'jam' NOT IN antecedent || consequent").to_arrow()
    statement = f"{kept.num_rows} rules without Berry jam, with a confidence of at least 10%."
    assert page.text("#statement") == statement
    assert len(page.texts("tbody tr")) == 50 < kept.num_rows

    for heading, rows in (sheet_of(page.downloaded(tmp_path)), sheet_of(page.copied("#copy"), "\t")):
        assert statement in heading
        figures = {int(row["rule_id"]): (int(row["Baskets"]), float(row["Lift"])) for row in rows}
        assert figures == {
            row["rule_id"]: (row["count"], pytest.approx(row["lift"], abs=1e-3)) for row in kept.to_pylist()
        }
        assert "Gin + Lime" in [row["Baskets with"] for row in rows]

    page.run("addEventListener('beforeprint', () => (window.printed = document.querySelectorAll('tbody tr').length))")
    page.command("Page.printToPDF", {"landscape": True, "pageRanges": "1"})
    assert page.run("return printed") == kept.num_rows

    page.open(page.copied("#link"))
    assert (page.text("#statement"), page.find("[name=without]").get_property("value")) == (statement, "jam")
    page.click(".more a")
    assert len(page.texts("tbody tr")) == min(150, kept.num_rows)


def test_controls_and_rules_agree_after_back(shop, show, out):
    out.write_text("<title>Elsewhere</title><link rel='icon' href='data:,'>")
    page = show(shop[1], view="rules")
    page.type("search", "lime")
    page.click("[name=order] [value=baskets]")
    counts, statement = page.column("Baskets"), page.text("#statement")
    assert counts == sorted(counts, key=int, reverse=True)
    for leave in (lambda: page.click("tr:nth-child(30) .row-link"), lambda: page.browser.get(out.as_uri())):
        leave()
        page.browser.back()
        page.wait_for(lambda: page.text("#statement") == statement)
        assert (page.column("Baskets"), page.find("[name=search]").get_property("value")) == (counts, "lime")
        assert page.run("return scrollY") > 0
    page.click(".undo a")
    assert (page.text("#statement"), page.find("[name=search]").get_property("value")) == (f"{len(shop[0])} rules.", "")


def test_one_rule_across_segments_with_revenue_from_other_baskets(shop, show, sales):
    page = show(shop[2], view="rules", search="tea", side="antecedent")
    assert "Revenue in other baskets" in page.texts("th")
    page.click(".row-link")
    assert page.column("store") == ["north", "south"]
    page.click("#segment option:last-child")
    assert (page.text("#title"), page.column("store")) == ("Original tea → Berry jam", ["north", "south"])

    def baskets(item, below):
        return {
            row["basket"] for row in sales if (row["item"], row["store"]) == (item, "south") and row["basket"] < below
        }

    counts, money = page.texts(".card")
    tea, both = baskets("tea", 600), baskets("tea", 600) & baskets("jam", 600)
    assert f"Of the {len(tea)} baskets with Original tea, {len(both)} also held Berry jam." in counts
    tea, both = baskets("tea", 300), baskets("tea", 300) & baskets("jam", 300)
    assert "These figures come from other baskets: sales, filtered on basket." in money
    assert f"In the {len(both)} baskets with all of these products, customers spent {600 * len(both):,.2f}" in money
    assert f"it would have brought {300 * len(tea - both):,.2f}. This is no forecast." in money


def test_nothing_is_cut_off_or_covered(shop, show):
    """Nor does any part scroll by itself, which is what swallows a swipe."""
    misfits = """
        const isCut = (e) => e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 2;
        const isOff = (e) => e.getBoundingClientRect().right > document.documentElement.clientWidth;
        const clips = (e) => getComputedStyle(e).overflow !== "visible" && !e.matches("input, select");
        const parts = [...document.querySelectorAll("body *")].filter((e) => e.checkVisibility());
        return parts.filter((e) => isOff(e) || (e.matches("td") && isCut(e)) || (clips(e) && isCut(e)))
            .map((e) => e.outerHTML.slice(0, 100));"""
    page = show(shop[2])
    for way_on in (".card a", "#to-rules", ".row-link", "#to-products"):
        assert page.run(misfits) == []
        page.click(way_on)
    assert page.run(misfits) == []


def test_any_rule_opens_by_keyboard(shop, show):
    page = show(shop[1], view="rules")
    for _ in range(len(page.texts("#controls label")) + 3):
        page.press(TAB)
    third = page.browser.switch_to.active_element.get_property("hash")
    assert third == page.find("tr:nth-child(3) .row-link").get_property("hash")
    page.changing(lambda: page.press(ENTER))
    assert "Chance alone gives" in page.text(".card")
    page.changing(page.browser.back)
    assert page.browser.switch_to.active_element.get_property("hash") == third


def test_search_forgives_plurals_quotes_and_accents(shop, show):
    result, path, _ = shop
    page = show(path, view="rules")
    searches = {"limes": "lime", "berries": "jam", "ben\u2019s creme": "tonic", "“Gin”": "gin", '"berry"': "jam"}
    for typed, item in searches.items():
        page.type("search", typed)
        count = len(result.filter(f"'{item}' IN antecedent || consequent"))
        assert page.text("#statement") == f"{count} rules with {NAMES[item]}."
    page.type("search", "tonic lime")
    assert page.text("#statement").endswith("rules with Ben's crème tonic, with Lime.")
    page.type("search", str(result.to_arrow()["rule_id"][0]))
    assert len(page.texts("tbody tr")) == 1
    page.type("search", "whisky")
    page.type("without", "gin")
    assert page.text("#statement") == "0 rules with “whisky” (no product here has such a name), without Gin."


def test_a_page_that_cannot_hold_every_rule_says_how_many_it_lacks(shop, show, out, monkeypatch):
    result = shop[0]
    monkeypatch.setattr(selection, "MOST_RULES", 100)
    page = show(result.report(out), view="rules", search="lime")
    total = len(result.filter("'lime' IN antecedent || consequent"))
    assert page.text("#statement") == f"Rules with Lime: {len(page.texts('tbody tr'))} of {total} shown."
    assert f"holds 100 of the result's {len(result):,} rules" in page.text("#view")
    page.type("confidence", "30")
    assert page.text("#statement").endswith("shown, and the whole result may have more.")
    page.click(".undo a")
    page.type("confidence", "10")
    assert re.search(rf"[1-9]\d* of {len(result.filter('confidence >= 0.1'))} shown", page.text("#statement"))


def test_a_feed_is_ordered_by_score_and_marks_what_rests_on_few_baskets(con, sales, desktop, out):
    store_rows(con, sales)
    feed = sqlrules.bought_together(con, "sales", basket="basket", item="item")
    offers = feed.filter("antecedent = ['other 1']").to_arrow().to_pylist()
    page = desktop(feed.report(out), view="products", product='"other 1"')
    assert page.texts(".following .row-link") == [offer["consequent"][0] for offer in offers[:10]]
    page.click(".following .onward")
    assert page.column("Score") == [f"{offer['score']:.3f}" for offer in offers]
    assert ["too few" in cell for cell in page.column("Also hold")] == [offer["count"] < 5 for offer in offers]


def test_awkward_names_stay_text(awkward_rules, awkward, desktop, out, tmp_path):
    page = desktop(awkward_rules.filter("consequent = ['partner']").report(out), view="rules")
    assert sorted(page.column("Baskets with")) == sorted(awkward)
    download = page.downloaded(tmp_path)
    assert not re.search(r'(^|[;\r\n]|",)"?\s*[=+@-]', download)
    cells = [row["Baskets with"] for row in sheet_of(download)[1]]
    assert sorted(json.loads(cell) if cell.startswith('"') else cell for cell in cells) == sorted(awkward)
    for name in [name for name in awkward if "<" in name or name in ("", "__proto__")]:
        page.changing(
            lambda name=name: page.run(
                "location.hash = 'view=products&product=' + encodeURIComponent(JSON.stringify(arguments[0]))", name
            )
        )
        assert page.text("#title") == page.text(".centre") == page.texts(".tag")[0] == name
        assert page.texts("main img, main script, main a:not([href^='#'])") == []
    assert page.run("return typeof ran") == "undefined"


def test_the_page_may_load_nothing(shop, browser):
    (shop[1].parent / "other.js").write_text("ran = 1")
    page = Page(browser, shop[1])
    assert page.run("return performance.getEntriesByType('resource').length") == 0
    attempt = """
        document.body.append(Object.assign(document.createElement('script'), {src: 'other.js'}));
        return new Promise((done) => addEventListener('securitypolicyviolation', (e) => done(e.originalPolicy)))"""
    assert page.run(attempt).startswith("default-src 'none'")
    assert page.run("return typeof ran") == "undefined"


def test_without_themes_it_opens_on_rules_about_different_products(con, desktop, out):
    result = mine(con, "abc×9, de×6, f×20")
    con.execute("DROP TABLE sales")
    page = desktop(result.report(out))
    assert (page.column("Baskets"), "Lift by chance" in page.texts("th")) == (["6", "9"], False)
    assert "What chance gives is not known" in page.text("#view")
    page = desktop(mine(con, "a, b", labels="item").report(out))
    assert "There are no rules" in page.text(".notice")
    for tab in ("#to-products", "#to-rules"):
        page.click(tab)
        assert page.text("#statement").startswith("0 ")


def test_every_name_of_a_long_side_stands_apart(con, show, out):
    result = mine(con, "abcde×9, f×20")
    rules = result.to_arrow().to_pylist()
    page = show(result.filter("len(antecedent || consequent) = 5").report(out), view="rules")
    shown = zip(page.column("Baskets with"), page.column("Also hold"), strict=True)
    sides = {(" + ".join(rule["antecedent"]), " + ".join(rule["consequent"])) for rule in rules}
    assert {(left, right.removesuffix(" could be chance")) for left, right in shown} == {
        (left, right) for left, right in sides if len(left + right) == len("a + b + c + de")
    }
    page = show(result.filter("len(antecedent) = 4").report(out), view="products", product='"e"')
    assert page.find(".leading .row-link").text == "a + b + c + d"
    page.click(".leading .row-link")
    assert "Of the 9 baskets with a + b + c + d, 9 also held e." in page.find(".card").text


def test_a_products_figures_answer_their_heading_where_it_shares_its_side(con, show, out):
    result = mine(con, "spc×11, sc×5, s×50, pc×20, p×30, c×40, x×50", min_confidence=0.6)
    page = show(result.report(out), view="products", product='"s"')
    assert page.find(".following .hint").text.startswith("Of the baskets with both it and the products named with it")
    assert page.find(".following li").text.split("\n")[:3] == ["Of the baskets with c + s:", "p", "68.8%"]

    result = mine(con, "spc×11, p×5, x×50").filter("antecedent = ['p'] AND len(consequent) = 2")
    page = show(result.report(out), view="products", product='"s"')
    assert "also hold both it and the products named with it?" in page.find(".leading .hint").text
    assert page.find(".leading li").text.split("\n")[:3] == ["Leading to c + s:", "p", "68.8%"]


def test_rules_that_are_equally_far_above_chance_are_ordered_by_baskets(con, desktop, out):
    result = mine(con, "ab×7, a×7, b×7, cd×28, x×34", max_p=1, adjust=False, baseline="plain")
    page = desktop(result.report(out), view="rules", order="chance")
    assert page.column("Baskets") == ["28", "28", "7", "7"]
