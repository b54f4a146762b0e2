"""Files as people and other tools write them. Each gives the clean file's result, or advice that leads to it."""

import ast
import json
import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from datetime import date

import duckdb
import pandas as pd
import pytest
import xlsxwriter
from helpers import counts, objects

import sqlrules
from sqlrules import SqlRulesError

ORDERS = [{"tea", "jam"}, {"tea", "jam", "bun"}, {"bun"}, {"tea", "jam"}]
NUMBERED = [{"1", "2"}, {"1", "2", "3"}, {"3"}, {"1", "2"}]
BY_COMMA = "tea,jam\ntea,jam,bun\nbun\ntea,jam\n"
BY_SPACE = BY_COMMA.replace(",", " ")
PADDED = "tea,jam,\ntea,jam,bun\nbun,,\ntea,jam,\n"
KEYS = {"basket": "order", "item": "product"}


@pytest.fixture
def baskets(read):
    """A source's baskets, in the order of their keys."""

    def of(source, **options):
        found = defaultdict(set)
        for key, item, *_ in read(source, **options):
            found[key] |= {item} - {None}
        return list(found.values())

    return of


def advised(error, *names):
    """The options that an error spells out."""
    return {name: ast.literal_eval(re.search(rf"\b{name}=('.*?'|True|False)", str(error.value))[1]) for name in names}


CELLS = {
    "bare": ", ".join,
    "pipes": "|".join,
    "PostgreSQL": lambda items: "{" + ",".join(items) + "}",
    "Python": repr,
    "JSON": json.dumps,
    "tuple": lambda items: repr(tuple(items)),
    "frozenset": lambda items: f"frozenset({{{repr(items)[1:-1]}}})",
    "R": lambda items: f"c({json.dumps(items)[1:-1]})",
    "quoted": lambda items: '"' + ",".join(items) + '"',
}


@pytest.mark.parametrize("form", CELLS)
def test_a_basket_in_a_cell(baskets, save, form):
    frame = pd.DataFrame({"order": range(4), "items": [CELLS[form](sorted(each)) for each in ORDERS]})
    options = {"item": "items", "split": "|" if form == "pipes" else ","}
    assert baskets(save(frame.to_csv(index=False)), basket="order", **options) == ORDERS
    assert baskets(frame, **options) == ORDERS


@pytest.mark.parametrize("kind", ["file", "table"])
def test_a_basket_in_a_cell_is_refused_without_split_and_applying_inherits_it(con, save, kind):
    file = save('order,items\n1,"tea; jam"\n2,"tea; jam; bun"\n3,bun\n4,"tea; jam"\n')
    con.read_csv(file).create("orders")
    source, options = file if kind == "file" else "orders", {"basket": "order", "item": "items"}
    with pytest.raises(SqlRulesError, match="split") as error:
        sqlrules.mine(con, source, **options)
    result = sqlrules.mine(con, source, **options, **advised(error, "split"))
    assert result.evaluate()["count"].to_pylist() == result.to_arrow()["count"].to_pylist() == [3, 3]


@pytest.mark.parametrize(
    ("cell", "items"),
    [
        (repr(["Ben's", "salt, coarse", '12" pizza']), {"Ben's", "salt, coarse", '12" pizza'}),
        (json.dumps(["café", '12" pizza', "a]"]), {"café", '12" pizza', "a]"}),
        ("(new) tea, jam (large)", {"(new) tea", "jam (large)"}),
        ("(none)", {"(none)"}),
        ("Ben's, , Ann's", {"Ben's", "Ann's"}),
        ("[np.str_('tea'), u'jam, red', nan, None, 'NA']", {"tea", "jam, red", "NA"}),
        ("{tea,NULL}", {"tea"}),
        ("ARRAY['tea','jam']", {"tea", "jam"}),
        ("EU, NA", {"EU", "NA"}),
        ("[]", set()),
        (None, set()),
    ],
)
def test_awkward_lists(baskets, cell, items):
    assert baskets([{"items": cell}], item="items", split=",") == [items]


def test_one_column_whose_lists_have_no_quotes(baskets, save):
    assert baskets(save("items\n" + BY_COMMA), item="items", split=",") == ORDERS


BASKET_FILES = {
    "quoted lines": re.sub(r".+", r'"\g<0>"', BY_COMMA),
    "one column of a spreadsheet": "Items\n" + re.sub(r".+,.+", r'"\g<0>"', BY_COMMA),
    "lists": "".join(f"{sorted(each)}\n" for each in ORDERS),
    "pandas": "0,1,2\n" + PADDED,
    "pandas with its index": ",0,1,2\n" + "".join(f"{row},{line}\n" for row, line in enumerate(PADDED.split())),
    "R": '"V1","V2","V3"\n' + BY_COMMA,
    "NA": "tea,jam,NA\ntea,jam,bun\nbun,NA,NA\ntea,jam,NA\n",
    "a remark": "# a basket per line, split by blanks\n" + BY_SPACE,
    "a remark without a space": "#made, today\n" + BY_SPACE,
    "a remark between": BY_SPACE.replace("\nbun", "\n% more, later\nbun"),
    "a fence": f"```text\n{BY_SPACE}```\n",
    "slots with zeros": "Item01,Item02,Item03\n" + PADDED,
    "slots of one name": "item,item,item\n" + PADDED,
    "slots without a name": "items,Unnamed: 1,Unnamed: 2\n" + PADDED,
    "sizes": "Item(s),Item 1,Item 2,Item 3\n2,tea,jam,\n3,tea,jam,bun\n1,bun,,\n2,tea,jam,\n",
    "a column of lists": pd.DataFrame({"items": list(map(sorted, ORDERS))}).to_csv(index=False),
    "a title with a comma": "Our baskets, May\n\n" + BY_SPACE,
    "a count": BY_COMMA + "\nTotal: 4 baskets\n",
    "a sep line": "sep=:\n" + BY_COMMA.replace(",", ":"),
}


@pytest.mark.parametrize("form", BASKET_FILES)
def test_files_of_baskets(baskets, save, form):
    assert baskets(save(BASKET_FILES[form], "orders.txt"), shape="baskets") == ORDERS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("@CONVERTED_FROM_TEXT\n" + "@ITEM=1=tea, green\n" * 300 + "1 2\n1 2 3\n3\n1 2\n", NUMBERED),
        ("1 -1 2 -1 -2\n1 -1 2 -1 3 -1 -2 \n3 -1 -2\n1 -1 2 -1 -2\n", NUMBERED),
        ("'green tea' jam\n'salt, coarse'  Ben's\n", [{"green tea", "jam"}, {"salt, coarse", "Ben's"}]),
        ("1 2 -1\n1 2 3 -1\n3 -1\n1 2 -1\n", NUMBERED),
        ("0,1,2\n1,2.0,\n2,1.0,3.0\n3,,\n1,2.0,\n", NUMBERED),
        ("#tea #jam\n#tea\n", [{"#tea", "#jam"}, {"#tea"}]),
        ("0 1 2\n3 4\n", [{"0", "1", "2"}, {"3", "4"}]),
        ("I1,I2\nI3,I4\n", [{"I1", "I2"}, {"I3", "I4"}]),
        ("EU,NA\nNA\n", [{"EU", "NA"}, {"NA"}]),
    ],
)
def test_what_is_an_item_in_a_file_of_baskets(baskets, save, content, expected):
    assert baskets(save(content, "orders.txt"), shape="baskets") == expected


@pytest.mark.parametrize("padding", ["", ",,"])
def test_a_title_right_above_baskets_is_named(baskets, read, save, padding):
    file = save(f"Our baskets in May{padding}\n{BY_COMMA}")
    assert len(baskets(file, shape="baskets")) == len(ORDERS) + 1
    assert "If it is a title, add header=True" in read.notes[0]
    assert baskets(file, shape="baskets", header=True) == ORDERS


def test_a_last_row_of_one_cell_is_a_remark_only_if_it_reads_unlike_its_column(baskets, save):
    records = "drink,food\ntea,jam\n"
    assert baskets(save(records + "Source: our survey,\n"), shape="wide") == [{"drink=tea", "food=jam"}]
    assert baskets(save(records + "milk,\n"), shape="wide")[-1] == {"drink=milk"}
    assert baskets(save(records + "gin and tonic,ham\nrum and cola,\n"), shape="wide")[-1] == {"drink=rum and cola"}


def test_an_open_quote_in_a_file_of_baskets(read, save):
    with pytest.raises(SqlRulesError, match="line 2: a quote opens"):
        read(save('a,b\n"c,d\ne\n'), shape="baskets")


def test_baskets_with_a_key(baskets, read, save):
    keyed = "A,tea,jam\nB,jam,tea,bun\nC,bun,,\nD,tea\nD,jam\n"
    file = save("order,item1,item2,item3\n" + keyed)
    with pytest.raises(SqlRulesError, match="has a header") as error:
        read(file, shape="baskets")
    assert baskets(file, shape="baskets", **advised(error, "basket")) == ORDERS
    assert baskets(save("order,items\n" + keyed), shape="baskets", basket="order") == ORDERS
    for header in ("order,items,,\n", "order,first,,third\n", "order,,,\n"):
        assert baskets(save(header + keyed), shape="baskets", basket="order") == ORDERS
    joined = save(f"order,items\n{keyed}order,items\nTotal,\n")
    assert baskets(joined, shape="baskets", basket="order") == ORDERS
    assert baskets(save(keyed), shape="baskets", basket="1", header=False) == ORDERS
    assert baskets(save("first,second\n" + BY_COMMA), shape="baskets", header=True) == ORDERS
    assert baskets(save("V1,V2\ntea,jam\n"), shape="baskets", header=False)[0] == {"V1", "V2"}
    dated = save("day,a,b\n13/01/2024,tea,jam\n01/02/2024,bun\n")
    assert baskets(dated, shape="baskets", columns=["a", "b"], where="day > '2024-01-20'") == [{"bun"}]


def test_an_orders_fields_on_its_first_line_only(baskets, read, con, save):
    file = save("order,status,total,product\n1,paid,5,tea\n1,,,jam\n2,paid,6,tea\n2,,,jam\n3,void,1,bun\n4,,1,bun\n")
    assert baskets(file, where="status = 'paid'", **KEYS) == [{"tea", "jam"}] * 2
    assert "first line only" in read.notes[0]
    assert sqlrules.mine(con, file, segment="status", **KEYS).baskets == 4
    assert sum(amount or 0 for *_, amount in read(file, {"amount": "total"}, **KEYS)) == 13
    with pytest.raises(SqlRulesError, match="no amount of a line"):
        read(file, {"amount": "total"}, where="total > 1", **KEYS)


def test_a_blank_in_a_field_of_the_line_stays_blank(baskets, save):
    file = save("order,coupon,product\n1,x,tea\n1,,jam\n2,,tea\n2,x,jam\n")
    assert baskets(file, where="coupon IS NULL", **KEYS) == [{"jam"}, {"tea"}]


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("7,tea\n7,jam\n8,tea\n", {"basket": "1", "item": "2"}, [{"tea", "jam"}, {"tea"}]),
        ("1,1\n1,2\n2,1\n", {"basket": "1", "item": "2"}, [{"1", "2"}, {"1"}]),
        ("a,x\nb,x\na,y\n", {"shape": "wide"}, [{"1=a", "2=x"}, {"1=b", "2=x"}, {"1=a", "2=y"}]),
    ],
)
def test_no_header(baskets, save, content, options, expected):
    with pytest.raises(SqlRulesError, match="header=False"):
        baskets(save(content), **options)
    assert baskets(save(content), **options, header=False) == expected


def test_a_header_of_numbers(baskets, save):
    assert baskets(save("1,2\n7,tea\n"), basket="1", item="2", header=True) == [{"tea"}]
    assert baskets(save("0,1\n7,tea\n"), basket="0", item="1") == [{"tea"}]


def test_a_sheet_without_a_header(baskets, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:A2", "A")
        sheet.write_column("B1", ["tea", "jam"])
    assert baskets(tmp_path / "book.xlsx", basket="1", item="2", header=False) == [{"tea", "jam"}]


def test_several_item_columns(con, save):
    file = save("who,article,action\n1,hat,seen\n1,cap,bought\n2,hat,seen\n2,cap,bought\n3,hat,bought\n3,cap,\n")
    result = sqlrules.mine_itemsets(con, file, basket="who", item=["article", "action"])
    assert (result.baskets, counts(result)) == (3, {"hat/seen": 2, "cap/bought": 2, "cap/boughthat/seen": 2})
    for item in (["article", "action"], "article"):
        assert sqlrules.mine(con, file, basket="who", item=item).evaluate().num_rows == 2
        assert json.loads(con.execute("SELECT options FROM rules_run").fetchall()[0][0])["item"] == item


@pytest.mark.parametrize(
    ("name", "content", "named", "mend", "shape"),
    [
        (
            "shop.arff",
            "% A shop\n@RELATION shop\n@attribute tea {t}\n@attribute jam {t}\n@attribute bun {t}\n@data\n"
            "t,t,?\nt,t,t\n?,?,t\nt,t,?\n",
            "ARFF.*Save it as CSV",
            lambda text: "tea,jam,bun" + text.partition("@data")[2],
            "onehot",
        ),
        (
            "shop.tab",
            "tea\tjam\tbun\nd\td\td\n\t\t\n1\t1\t\n1\t1\t1\n\t\t1\n1\t1\t\n",
            "Orange's tab.*second and third lines",
            lambda text: re.sub(r"\n.*\n.*", "", text, count=1),
            "onehot",
        ),
        (
            "shop.basket",
            BY_COMMA.replace("tea", "tea=2"),
            "Orange's basket",
            lambda text: text.replace("=2", ""),
            "baskets",
        ),
    ],
)
def test_another_tools_format_is_named(baskets, save, name, content, named, mend, shape):
    for options in ({"shape": "baskets"}, {"shape": "wide"}, KEYS):
        with pytest.raises(SqlRulesError, match=named):
            baskets(save(content, name), **options)
    assert baskets(save(mend(content), name), shape=shape) == ORDERS


def test_spmf_utilities_are_named(baskets, save):
    file = save("1 2:9:4 5\n1 2 3:12:4 5 3\n3:3:3\n1 2:9:4 5\n", "utility.txt")
    with pytest.raises(SqlRulesError, match="SPMF") as error:
        baskets(file, shape="baskets")
    assert baskets(file, shape="baskets", **advised(error, "delimiter", "header", "item", "split")) == NUMBERED


def test_a_sqlite_file_is_named(baskets, tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "shop.db")) as other:
        other.execute("""CREATE TABLE sales AS SELECT 1 AS "order", 'tea' AS product""")
        with pytest.raises(SqlRulesError, match=r"SQLite.*pandas\.read_sql"):
            baskets(file, **KEYS)
        assert baskets(pd.read_sql("SELECT * FROM sales", other), **KEYS) == [{"tea"}]


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize("codes", [["01-02-03", "1-2-03"], ["1:18", "1:24"], ["A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11"]])
def test_text_in_json_stays_text(baskets, save, codes):
    file = save(json_lines({"order": 1, "product": code, "all": codes} for code in codes), "x.jsonl")
    assert baskets(file, **KEYS) == baskets(file, basket="order", item="all") == [set(codes)]
    assert baskets(file, basket="order", shape="wide", columns="product") == [{f"product={code}" for code in codes}]


def test_long_keys_in_json_stay_apart(baskets, save):
    file = save(json_lines({"order": 9 * 10**19 + key, "product": "tea"} for key in range(100)), "x.jsonl")
    assert len(baskets(file, **KEYS)) == 100
    assert sqlrules.mine(":memory:", file, basket="product", item="product", segment="order").baskets == 100


def test_json_is_typed_as_a_csv_is(baskets, save):
    days = {"tea": "07/03/2024", "jam": "05/03/2024"}
    records = ({"order": 1, "product": item, "day": day, "shop": {"id": 7}} for item, day in days.items())
    options = {**KEYS, "where": "day >= '2024-03-06' AND shop.id = 7"}
    file = save(json_lines(records), "x.jsonl")
    with pytest.raises(SqlRulesError, match="date_order") as error:
        baskets(file, **options)
    assert baskets(file, **options, **advised(error, "date_order")) == [{"tea"}]


@pytest.mark.parametrize("place", [0, 300])
def test_a_very_long_cell(baskets, save, place):
    rows = ["1,tea,\n"] * 300
    rows.insert(place, '2,jam,"' + "long, text\n" * 20_000 + '"\n')
    assert baskets(save("order,product,note\n" + "".join(rows) + "3,bun\n"), **KEYS) == [{"tea"}, {"jam"}, {"bun"}]


def test_control_characters(baskets, save):
    assert baskets(save("order,product\n1,01\x1d21é\n"), **KEYS) == [{"01\x1d21é"}]
    hive = save("order\x01product\n1\x01thé\n")
    assert baskets(hive, **KEYS) == baskets(hive, delimiter="\x01", **KEYS) == [{"thé"}]
    assert baskets(hive, delimiter=r"\x01", **KEYS) == [{"thé"}]  # as from a shell


def test_mended_lines_keep_their_place_and_leave_nothing(read, save, shared_con):
    file = save('Title\n\nsize,note\nS,a\n\n"Big" one,b\n  \nM\n"L\nXL",c\n')
    expected = [(1, "size=S"), (2, 'size="Big" one'), (3, "size=M"), (4, "size=L\nXL")]
    assert (read(file, shape="wide", columns="size"), objects(shared_con)) == (expected, [])


@pytest.mark.parametrize("days", [("45356", "45357.5"), ("20240305", "20240306")])
def test_numbers_that_are_compared_with_a_date(baskets, read, save, days):
    file = save("order,product,day\n1,tea,{}\n2,jam,{}\n".format(*days))
    assert baskets(file, where="day >= '2024-03-06'", **KEYS) == [{"jam"}]
    assert "read as dates" in read.notes[0]
    assert baskets(file, where=f"day > {days[0]}", **KEYS) == [{"jam"}]


def test_folders(baskets, read, save, tmp_path):
    save("order,product\n1,tea\n", "Shop [2024]/may.csv")
    assert baskets(tmp_path / "Shop [2024]/*.csv", **KEYS) == baskets(read.lines.description, **KEYS) == [{"tea"}]
    assert baskets(tmp_path / "Shop*/[lm]ay.csv", **KEYS) == [{"tea"}]
    rows = duckdb.sql("""FROM (VALUES (1, 'tea'), (2, 'jam')) AS t("order", product)""")
    rows.write_parquet(str(tmp_path / "parts"), partition_by=["order"])
    assert baskets(tmp_path / "parts", **KEYS) == [{"tea"}, {"jam"}]
    (tmp_path / "parts/_delta_log").mkdir()
    with pytest.raises(SqlRulesError, match="Delta"):
        read(tmp_path / "parts", **KEYS)


def test_segment_and_across_may_be_formulas(con, save):
    lines = ["1,9:58,red mug", "1,9:58,red cup", "1,9:58,blue mug", "2,13:00,red mug", "2,13:00,blue mug"]
    file = save("order,Time,product,sub-shop\n" + "".join(f"{line},x\n" for line in lines))
    options = {**KEYS, "min_count": 1, "max_length": 2, "consequent": "red mug"}
    result = sqlrules.mine(con, file, segment="hour(Time) < 12", across="split_part(product, ' ', 2)", **options)
    assert con.execute("SELECT segment, antecedent FROM rules").fetchall() == [(True, ["red cup"])]
    assert result.evaluate()["count"].to_pylist() == [1]
    assert set(sqlrules.mine(con, file, segment="sub-shop", **options).to_arrow()["segment"].to_pylist()) == {"x"}


@pytest.mark.parametrize("other", ["2", "n/a", "free", str(date(2024, 1, 1))])
def test_a_wide_files_number_is_one_item_whatever_else_its_column_holds(read, save, other):
    file = save(f"price\n1.50\n{other}\n1.5\n")
    assert read(file, shape="wide") == [(1, "price=1.5"), (2, f"price={other}"), (3, "price=1.5")]


@pytest.mark.parametrize("mark", ["/", " + ", "\n", "\uff0c"])
@pytest.mark.parametrize("given", [None, ";"])
def test_a_missing_or_wrong_split_is_named(baskets, con, mark, given):
    records = [{"order": key, "items": mark.join(sorted(each))} for key, each in enumerate(ORDERS)]
    try:
        said = " ".join(sqlrules.mine(con, records, basket="order", item="items", split=given).notes)
    except SqlRulesError as error:
        said = str(error)
    assert baskets(records, item="items", split=ast.literal_eval(re.search("split=('.*?')", said)[1])) == ORDERS


def test_a_line_break_as_split_from_a_shell(baskets):
    assert baskets([{"items": "tea\r\njam"}], item="items", split=r"\n") == [{"tea", "jam"}]


def test_a_list_as_numpy_prints_it(baskets):
    assert baskets([{"items": "['green tea' 'jam'\n 'bun']"}], item="items", split=" ") == [{"green tea", "jam", "bun"}]


def test_a_list_of_records_in_a_cell_is_refused(baskets):
    cell = json.dumps([{"name": "tea", "units": 1}, {"name": "jam", "units": 2}])
    with pytest.raises(SqlRulesError, match="records") as error:
        baskets([{"items": cell}], item="items", split=",")
    field = re.search(r"items->>'.*'", str(error.value))[0]
    assert baskets(f"SELECT {field} FROM (SELECT '{cell}' AS items)") == [{"tea", "jam"}]


@pytest.mark.parametrize(
    ("content", "first", "more"),
    [
        ('"","items"\n"1","{tea,jam}"\n"2","{bun}"\n', ["item"], {"split": ","}),
        ('TID,Items\n1,"tea,jam"\n2,bun\n', ["basket"], {"split": ","}),
        ("T1: tea, jam\nT2: bun\nT1: tea\n", ["delimiter", "header", "basket", "item"], {"split": ","}),
    ],
)
def test_keys_beside_lists_are_no_items(baskets, save, content, first, more):
    with pytest.raises(SqlRulesError) as error:
        baskets(save(content), shape="baskets")
    assert baskets(save(content), shape="baskets", **advised(error, *first), **more) == [{"tea", "jam"}, {"bun"}]


def test_a_key_without_a_header_is_noted(baskets, read, save):
    file = save("".join(f"T{key},{line}\n" for key, line in enumerate(BY_COMMA.split())))
    baskets(file, shape="baskets")
    assert "basket='1' and header=False" in read.notes[0]
    assert (baskets(file, shape="baskets", basket="1", header=False), read.notes) == (ORDERS, [])


def test_marks_are_no_items(baskets, save):
    rows, file = [[1, 1, 0], [0, 1, 1], [0, 0, 1]], save("1,1,0\n0,1,1\n0,0,1\n")
    for source in (rows, pd.DataFrame(rows), file):
        with pytest.raises(SqlRulesError, match="shape='onehot'"):
            baskets(source, shape="baskets")
    assert baskets(file, shape="onehot", header=False) == [{"1", "2"}, {"2", "3"}, {"3"}]
    with pytest.raises(SqlRulesError, match="header=False"):
        baskets(save("1,0\n1,1\n"), shape="onehot")


def test_a_frames_padding_is_no_item(baskets):
    assert baskets(pd.DataFrame([[1, 2], [3, None]]), shape="baskets") == [{"1", "2"}, {"3"}]
    assert baskets(pd.DataFrame([["tea", "jam"], ["bun", ""]]), shape="baskets") == [{"tea", "jam"}, {"bun"}]


def test_an_item_with_a_line_break_in_a_file_of_baskets(read, save):
    file = save('12" pie,"a,b"\n"c\n\n# d",e,"f\ng"\n7" pie\n')
    expected = [(1, '12" pie'), (1, "a,b"), (2, "c\n\n# d"), (2, "e"), (2, "f\ng"), (6, '7" pie')]
    assert read(file, shape="baskets") == expected


def test_first_line_fields_in_json_and_in_a_frame(baskets, read, save):
    records = [{"order": 1, "product": "tea", "status": "paid"}, {"order": 1, "product": "jam"}]
    options, frame = {**KEYS, "where": "status = 'paid'"}, pd.DataFrame(records)
    assert baskets(save(json_lines(records), "x.txt"), **options) == [{"tea", "jam"}]
    assert baskets(frame, **options) == [{"tea"}]
    assert "groupby().ffill()" in read.notes[0]
    frame["status"] = frame.groupby("order")["status"].ffill()
    assert (baskets(frame, **options), read.notes) == ([{"tea", "jam"}], [])


def test_remarks_and_rules_among_lines(baskets, save):
    file = save("| order | product |\n|:---|---:|\n| #1 | tea |\n| # more | later |\n| #1 | jam |\n")
    assert baskets(file, **KEYS) == [{"tea", "jam"}]


@pytest.mark.parametrize(
    ("content", "named"),
    [("<html><table><tr><td>tea", "HTML"), ("version https://git-lfs.github.com/spec/v1\n", "Git LFS")],
)
def test_what_only_has_a_data_files_name(baskets, save, content, named):
    with pytest.raises(SqlRulesError, match=named):
        baskets(save(content), shape="baskets")
