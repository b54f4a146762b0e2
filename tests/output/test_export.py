import csv
import json
import math
import re
import zipfile

import openpyxl
import pyarrow.parquet as pq
import pytest
from helpers import cli, mine, mine_itemsets, objects, store, store_rows
from openpyxl.utils.escape import unescape

import sqlrules
from sqlrules import SqlRulesError
from sqlrules.output import xlsx

LISTS = {"antecedent", "consequent", "items", "antecedent_labels", "consequent_labels", "labels"}
TEXTS = {"segment", "item", "label", "side"}
BASKETS = "abc×3, ab×2, bc, a, d×2"


def refuse(constant):
    raise AssertionError(f"{constant} is not JSON")


def read_csv(path):
    """As docs/exports.md says to."""

    def value(name, cell):
        if name in LISTS or cell.startswith('"'):
            return json.loads(cell)
        return cell if name in TEXTS else None if not cell else int(cell) if name == "rule_id" else float(cell)

    with path.open(encoding="utf-8-sig", newline="") as file:
        return [{name: value(name, cell) for name, cell in row.items()} for row in csv.DictReader(file)]


def read_json(path):
    return [json.loads(line, parse_constant=refuse) for line in path.read_bytes().splitlines()]


def read_xlsx(path):
    def value(name, cell):
        if not isinstance(cell, str):
            return cell
        text = unescape(cell)  # the format's own _x000D_
        return next(csv.reader([text], skipinitialspace=True)) if name in LISTS else text

    header, *rows = openpyxl.load_workbook(path).active.values
    return [{name: value(name, cell) for name, cell in zip(header, row, strict=True)} for row in rows]


READERS = {"csv": read_csv, "jsonl": read_json, "xlsx": read_xlsx, "parquet": lambda p: pq.read_table(p).to_pylist()}


@pytest.fixture(params=READERS)
def extension(request):
    return request.param


@pytest.fixture
def exported(tmp_path, extension):
    return lambda result, part=None: READERS[extension](result.export(tmp_path / f"out.{extension}", part))


def test_every_part_has_the_rows_of_to_arrow_in_their_order(con, exported, extension):
    result = mine(con, BASKETS, min_count=1, min_confidence=0.1, max_p=1, adjust=False).filter("count > 2")
    for part in ("rules", "itemsets", "items", "measures"):
        expected = result.to_arrow(part).to_pylist()
        found = exported(result, part)
        assert len(found) == len(expected) > 0
        for row, wanted in zip(found, expected, strict=True):
            assert list(row) == list(wanted)
            for name, value in wanted.items():
                if extension in ("jsonl", "xlsx") and (name == "rule_id" or value == math.inf):
                    value = "Infinity" if value == math.inf else str(value)
                assert row[name] == (pytest.approx(value, rel=1e-15) if isinstance(value, float) else value)


def test_unbounded_and_undefined_measures(con, exported, extension):
    def conviction(baskets):
        return next(
            row["conviction"]
            for row in exported(mine(con, baskets, min_count=1), "measures")
            if row["antecedent"] == ["a"]
        )

    assert conviction("ab, ab, b, c") == ("Infinity" if extension in ("jsonl", "xlsx") else math.inf)
    assert conviction("ab, b") is None


def test_awkward_names_come_back_intact(awkward_rules, awkward, exported):
    rows = [row for row in exported(awkward_rules) if row["consequent"] == ["partner"]]
    found = [(row["segment"], row["antecedent"], row["antecedent_labels"]) for row in rows]
    assert found == [(name, [name], [name]) for name in sorted(awkward)]
    items = {(row["segment"], row["item"], row["label"]) for row in exported(awkward_rules, "items")}
    assert items == {(name, item, item) for name in awkward for item in (name, "partner")}
    pairs = [row["labels"] for row in exported(awkward_rules, "itemsets") if row["size"] == 2]
    assert pairs == [sorted([name, "partner"]) for name in sorted(awkward)]


@pytest.mark.parametrize("part", ["rules", "items"])
def test_no_csv_cell_is_a_formula_in_any_locale(awkward_rules, tmp_path, part):
    path = awkward_rules.export(tmp_path / "out.csv", part)
    for delimiter in ",;\t":
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file, delimiter=delimiter))
        assert len(rows) == awkward_rules.to_arrow(part).num_rows + 1
        assert not [cell for row in rows for cell in row if re.match(r"\s*[=+\-@]", cell)]


def test_a_workbook_has_no_formula_or_link(awkward_rules, tmp_path):
    path = awkward_rules.export(tmp_path / "out.xlsx", "items")
    assert {cell.data_type for row in openpyxl.load_workbook(path)["items"] for cell in row} == {"s"}
    with zipfile.ZipFile(path) as archive:
        assert not re.search(rb"<f[ >]|<hyperlink", archive.read("xl/worksheets/sheet1.xml"))


@pytest.mark.parametrize(
    "setting",
    ["threads = 1", "default_collation = 'nocase'", "default_order = 'desc'", "preserve_insertion_order = false"],
)
def test_labels_follow_segment_and_letter_case_under_any_setting(con, tmp_path, setting):
    names = {
        ("x", "a"): "one",
        ("x", "A"): "two",
        ("X", "a"): "three",
        ("X", "A"): None,
        (None, "a"): "4",
        (None, "A"): "5",
    }
    store_rows(con, [{"basket": 1, "store": s, "item": item, "name": name} for (s, item), name in names.items()])
    result = mine(con, segment="store", labels="name", min_count=1)
    con.execute(f"SET {setting}")
    rows = read_json(result.export(tmp_path / "out.jsonl"))
    found = {(row["segment"], *row["antecedent"]): row["antecedent_labels"] for row in rows}
    assert len(rows) == len(names)
    assert found == {key: [name or key[1]] for key, name in names.items()}


def test_many_batches_keep_their_order(con, tmp_path):
    result = mine(con, "abcdefghijk×2, abcde×3, fgh, ajk×4", min_count=1, min_confidence=0, labels="item")
    con.execute("SET preserve_insertion_order = false")
    table = pq.read_table(result.export(tmp_path / "out.parquet"))
    assert table.num_rows == 3**11 - 2**12 + 1
    assert table["rule_id"].equals(result.to_arrow()["rule_id"])
    assert table["antecedent_labels"].equals(table["antecedent"])


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("BIGINT", ["1007", "9000000000"]),
        ("BIGINT", ["-9223372036854775808", "9007199254740993"]),
        ("UHUGEINT", ["1", str(2**128 - 1)]),
        ("DECIMAL(30, 2)", ["-1.50", "1234567890123456789012.25"]),
        ("DATE", ["2026-01-01", "2026-02-01"]),
        ("INTERVAL", ["1 day", "2 days"]),
        ("UUID", ["00000000-0000-0000-0000-000000000001", "00000000-0000-0000-0000-000000000002"]),
    ],
)
def test_items_and_segments_of_any_type_lose_nothing(con, tmp_path, kind, values):
    con.execute(
        f"CREATE TABLE sales AS SELECT 1 AS basket, unnest(?)::{kind} AS item, ?::{kind} AS store", [values, values[0]]
    )
    result = mine(con, min_count=1, segment="store")

    def texts(found):
        return {str(int(each) if isinstance(each, float) else each) for each in found}

    for extension, read in READERS.items():
        rules, items = (read(result.export(tmp_path / f"{part}.{extension}", part)) for part in ("rules", "items"))
        assert texts(item for row in rules for item in row["antecedent"]) == set(values), extension
        assert texts(row["item"] for row in items) == set(values), extension
        assert texts(row["segment"] for row in items) == {values[0]}, extension


def test_json_has_numbers_only_where_a_double_holds_them(con, tmp_path):
    for items, expected in ([[7, 9000000000]] * 2, ([7, 2**53 + 1], ["7", str(2**53 + 1)])):
        rows = read_json(mine_itemsets(con, [items], min_count=1).export(tmp_path / "out.jsonl"))
        assert rows[-1]["items"] == expected


def test_an_empty_result(con, exported):
    assert exported(mine(con, "a, b, c", min_support=0.9, labels="item")) == []


def test_a_result_of_itemsets(con, exported):
    result = mine_itemsets(con, "ab, ab, a", labels="item").filter("size = 2")
    assert [(row["items"], row["labels"], row["count"]) for row in exported(result)] == [(["a", "b"], ["a", "b"], 2)]
    with pytest.raises(SqlRulesError, match="itemsets only"):
        exported(result, "rules")


def test_too_many_rows_for_a_worksheet(con, tmp_path, monkeypatch):
    result = mine(con, "abc×2")
    monkeypatch.setattr(xlsx, "MOST_ROWS", 11)
    with pytest.raises(SqlRulesError, match=r"has 12\. Export to \.csv.*filter"):
        result.export(tmp_path / "out.xlsx")
    monkeypatch.setattr(xlsx, "MOST_ROWS", 12)
    assert len(read_xlsx(result.export(tmp_path / "out.xlsx"))) == 12


@pytest.mark.parametrize("items", [["x" * 32_768], ["🍮" * 16_384], ["x" * 16_383, "y" * 16_383]], ids=lambda _: "")
def test_too_much_text_for_a_cell(con, tmp_path, items):
    with pytest.raises(SqlRulesError, match=r"needs 32,768\. Export to \.csv"):
        mine(con, [["a", *items]], min_count=1).export(tmp_path / "out.xlsx")


def test_a_full_cell_is_not_cut(con, tmp_path):
    rows = read_xlsx(mine(con, [["a", "é" * 32_767]], min_count=1).export(tmp_path / "out.xlsx"))
    assert {row["antecedent"][0] for row in rows} == {"a", "é" * 32_767}


def test_nothing_is_left_on_the_connection(awkward_rules, con, exported):
    before = objects(con)
    exported(awkward_rules)
    assert objects(con) == before


def test_the_command(con, path, tmp_path):
    store(con, BASKETS)
    con.close()
    result = sqlrules.mine(path, "sales", basket="basket", item="item", into="mined")
    out = tmp_path / "OUT.CSV"
    done = cli("export", path, out, "--name", "mined", "--part", "measures", "--filter", "count > 3")
    assert (done.returncode, done.stdout) == (0, "")
    wanted = result.filter("count > 3").to_arrow("measures")
    assert [row["leverage"] for row in read_csv(out)] == wanted["leverage"].to_pylist() != []
    failed = cli("export", path, tmp_path / "out.xls", "--name", "mined")
    assert failed.returncode == 1
    assert "'.xlsx'" in failed.stderr
