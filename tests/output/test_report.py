"""The report, as a browser shows it."""

import json
import re

import pytest
from helpers import cli, mine, mine_itemsets, objects, store_rows

from sqlrules import SqlRulesError
from sqlrules.apply import evaluate
from sqlrules.db.render import Query, snippet
from sqlrules.output.report import contents

NAMES = {1: "Green tea", 2: "Teapot", 3: "Gin", 4: "Tonic", 5: "Limes"}
BASKETS = [[1, 2]] * 3 + [[3, 4, 5]] * 4 + [[3, 4]] * 2 + [[4]] * 2 + [[1]]


class Page:
    def __init__(self, browser, path):
        self.browser, self.run = browser, browser.execute_script
        browser.get_log("browser")
        browser.get(path.as_uri())

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector)

    def column(self, title):
        return self.texts(f"td:nth-child({self.texts('th').index(title) + 1})")

    def sort_by(self, title):
        self.find(f"th:nth-child({self.texts('th').index(title) + 1}) button").click()

    def wait_for(self, matching):
        from selenium.webdriver.support.wait import WebDriverWait

        WebDriverWait(self.browser, 20, 0.05).until(lambda _: self.texts("#matching")[0].startswith(f"{matching} of"))

    def point_at(self, selector):
        from selenium.webdriver import ActionChains

        self.run("arguments[0].scrollIntoView({block: 'center'})", self.find(selector))
        return ActionChains(self.browser, duration=0).move_to_element(self.find(selector))


@pytest.fixture
def show(browser):
    yield lambda path: Page(browser, path)
    assert browser.get_log("browser") == []


@pytest.fixture
def out(tmp_path):
    return tmp_path / "rules.html"


@pytest.fixture
def shop(con):
    lines = [(key, item) for key, basket in enumerate(BASKETS) for item in basket]
    store_rows(
        con, [{"basket": k, "item": i, "name": NAMES[i], "price": 10 * i, "store": "xy"[k % 2]} for k, i in lines]
    )
    return mine(con, labels="name", min_count=2, min_confidence=0.3)


def data_of(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', path.read_text(encoding="utf-8"))[1])


def test_it_shows_what_was_mined(shop, show, out):
    page = show(shop.filter("count > 2").report(out))
    assert page.texts("#figures dd") == ["12", "14", "5"]
    assert {"min_count 2", "min_confidence 0.3", "filter on count"} <= set(page.texts("#settings li"))
    assert len(page.texts("#scatter .point")) == len(page.texts("tbody tr")) == 14
    assert set(page.texts("#graph .annotation-text")) - {""} == set(NAMES.values())
    assert page.texts("tbody tr:first-child td") == ["Teapot", "Green tea", "3", "25.0%", "100%", "3.00"]
    assert not page.find("#selection").is_displayed()
    assert not page.find("#amount-warning").is_displayed()
    assert page.run("return Plotly.toImage('graph')").startswith("data:image/png")  # the camera button


def test_search_narrows_the_table_and_both_charts(shop, show, out):
    page = show(shop.report(out))
    page.find("#search").send_keys("POT green")
    page.wait_for(2)
    assert page.column("Also hold") == ["Green tea", "Teapot"]
    assert len(page.texts("#scatter .point")) == 2
    assert set(page.texts("#graph .annotation-text")) - {""} == {"Green tea", "Teapot"}
    page.find("#search").send_keys(" nothing")
    page.wait_for(0)
    page.find("#reset").click()
    page.find("#least-confidence").send_keys("100")
    page.wait_for(len(shop.filter("confidence = 1")))


def test_sorting_and_paging(con, show, out):
    result = mine(con, "abcd×9, ab×3, bc×100, d×4", min_confidence=0)
    page, counts = show(result.report(out)), sorted(result.to_arrow()["count"].to_pylist())
    page.sort_by("Baskets")
    assert page.column("Baskets") == [str(count) for count in counts[::-1][:20]]
    page.sort_by("Baskets")
    page.find("#next").click()
    page.find("#next").click()
    assert page.column("Baskets") == [str(count) for count in counts[40:]]
    assert not page.find("#next").is_enabled()
    page.sort_by("Also hold")
    assert page.column("Also hold")[0] == "a"


def test_clicks_choose_a_rule_and_an_item(shop, show, out):
    page = show(shop.report(out))
    page.point_at("#graph .annotation:last-child rect").click().perform()
    page.wait_for(len(shop.filter("3 IN antecedent || consequent")))
    before = page.texts("#detail .hint")
    page.point_at("#scatter .point").pause(0.2).click().perform()
    assert page.texts("#detail .hint") != before
    assert page.texts("#detail .hint")[0].split()[1] in map(str, shop.to_arrow()["rule_id"].to_pylist())


def test_awkward_names_stay_text(awkward_rules, awkward, show, out):
    page = show(awkward_rules.filter("consequent = ['partner'] AND '<script>' != '</script>'").report(out))
    seen = page.column("Baskets with")
    page.find("#next").click()
    assert sorted(seen + page.column("Baskets with")) == sorted(awkward)
    for name in [name for name in awkward if set(name) & set("<&%")]:
        page.run("searchFor(arguments[0]); Plotly.Fx.hover('scatter', [{curveNumber: 0, pointNumber: 0}])", name)
        for selector in ("#graph .annotation-text", "#scatter .hovertext", "#detail"):
            assert name.replace(" ", "") in "".join(page.texts(selector)).replace(" ", "")
        assert page.texts("main img, main script, .main-svg a") == []
        page.run("Plotly.Fx.unhover('scatter'); return new Promise((done) => setTimeout(done, 60))")
    assert page.run("return typeof ran") == "undefined"


def test_the_page_may_load_nothing(shop, browser, out):
    (out.parent / "other.js").write_text("ran = 1")
    page = Page(browser, shop.report(out))
    assert page.run("return performance.getEntriesByType('resource').length") == 0
    attempt = """
        document.body.append(Object.assign(document.createElement('script'), {src: 'other.js'}));
        return new Promise((done) => addEventListener('securitypolicyviolation', (e) => done(e.originalPolicy)))"""
    assert page.run(attempt).startswith("default-src 'none'")
    assert page.run("return typeof ran") == "undefined"


def test_no_labels_overlap_in_a_crowded_graph(con, show, out):
    names = [f"A product with a long name, number {number}" for number in range(60)]
    baskets = [[names[n], names[n * n % 59], names[n % 7]] for n in range(60)]
    page = show(mine(con, baskets, min_count=1, min_confidence=0).report(out))
    *boxes, graph = page.run(
        """const labels = [...document.querySelectorAll('#graph .annotation')].filter((e) => e.textContent);
        return [...labels.map((e) => e.querySelector('rect')), byId('graph')].map((e) => e.getBoundingClientRect())"""
    )
    assert len(boxes) > 20
    for place, one in enumerate(boxes):
        assert graph["left"] <= one["left"] < one["right"] <= graph["right"]
        assert graph["top"] <= one["top"] < one["bottom"] <= graph["bottom"]
        for other in boxes[:place]:
            assert any(
                a[end] <= b[start]
                for a, b in ((one, other), (other, one))
                for start, end in (("left", "right"), ("top", "bottom"))
            )


def test_segments_and_their_revenue(con, shop, show, out, monkeypatch):
    result = mine(con, labels="name", min_count=1, segment="store")

    def fixed_amounts(reading, _):
        def revenue(rules):
            query = """
                SELECT segment, rule_id, if(segment = 'x', 1000, 2000) + count AS antecedent_amount,
                    1.5 AS consequent_amount, 2 AS antecedent_total, 'nan'::DOUBLE AS consequent_total,
                    NULL AS missed_amount
                FROM $rules"""
            return reading.session.table(Query("amounts", snippet(query, rules=rules)))

        return revenue

    monkeypatch.setattr(evaluate, "amounts_of_some", fixed_amounts)
    page = show(result.report(out, amount="price"))
    assert page.texts("#segment option") == ["Every store", "x (6 baskets)", "y (6 baskets)"]
    page.find("#segment option:last-child").click()
    page.wait_for(len(result.filter("segment = 'y'")))
    assert set(page.column("store")) == {"y"}
    assert page.column("Amount, left side") == [f"2,00{count}.00" for count in page.column("Baskets")]
    assert set(page.column("If all added it")) == {"–"}  # noqa: RUF001
    assert "do not add up" in page.find("#amount-warning").text


def test_revenue_from_the_sales(shop, out):
    rules = data_of(shop.report(out, amount="price"))["rules"]
    tea = next(rule for rule in rules if rule["antecedent"] == ["1"])
    assert [tea[name] for name in contents.AMOUNTS] == [30, 60, 40, 60, 20]


def test_a_large_result_shows_its_best_and_says_so(con, show, out):
    result = mine(con, "abcdefgh×2, ab×30, cd×20, efg×9, h×5", min_confidence=0)
    page, rows = show(result.report(out)), result.to_arrow("measures").to_pylist()
    assert "best 4,000 of 6,050 rules" in page.find("#selection").text
    shown = {int(rule["id"]) for rule in data_of(out)["rules"]}
    assert len(shown) == 4000
    assert {row["rule_id"] for row in rows[:2000]} <= shown
    rest = [[row["leverage"] for row in rows[2000:] if (row["rule_id"] in shown) is side] for side in (True, False)]
    assert min(rest[0]) >= max(rest[1]) - 1e-12


def test_segments_take_turns_in_a_large_result(con, out, monkeypatch):
    lines = [("x", 1, "abcd"), ("x", 2, "z"), ("X", 1, "abcd"), (None, 1, "ab")]
    store_rows(con, [{"store": name, "basket": key, "item": item} for name, key, items in lines for item in items])
    result = mine(con, segment="store", min_count=1)
    con.execute("SET default_collation = 'nocase'")
    before = objects(con)
    monkeypatch.setattr(contents, "MOST_RULES", 20)
    segments = [rule["segment"] for rule in data_of(result.report(out))["rules"]]
    assert [segments.count(name) for name in ("x", "X", None)] == [9, 9, 2]
    assert objects(con) == before


def test_an_empty_result(con, show, out):
    page = show(mine(con, "a, b", labels="item").report(out))
    assert "no rules" in page.find("#empty").text
    assert page.texts("#figures dd") == ["2", "0", "0"]


def test_itemsets_have_no_report(con, out):
    with pytest.raises(SqlRulesError, match="Use mine to get rules"):
        mine_itemsets(con, "ab, ab").report(out)
    assert not out.exists()


def test_the_command(shop, con, path, out):
    con.close()
    done = cli("report", path, out, "--filter", "lift >= 3")
    assert (done.returncode, done.stdout, data_of(out)["total"]) == (0, "", 2)


def test_the_command_with_revenue_on_other_sales(shop, con, path, out):
    con.execute("CREATE TABLE later AS SELECT * RENAME (basket AS receipt) FROM sales")
    con.close()
    done = cli("report", path, out, "later", "--basket", "receipt", "--where", "receipt = 0", "--amount", "price")
    assert done.returncode == 0, done.stderr
    assert {rule["antecedent_amount"] for rule in data_of(out)["rules"] if rule["antecedent"] == ["1"]} == {10}
