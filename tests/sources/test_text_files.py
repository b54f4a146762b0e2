import gzip
import os
import random
import tempfile

import duckdb
import pytest
from helpers import cli, counts, objects

import sqlrules
from sqlrules import SqlRulesError

KEYS = {"basket": "Order ID", "item": "Product"}
PLAIN = "Order ID,Product,Qty\n007,Café,1\n007,milk,2\n#1001,milk,1\n1E5,tea,3\n"
LINES = [("#1001", "milk"), ("007", "Café"), ("007", "milk"), ("1E5", "tea")]

SAME = {
    "plain": PLAIN,
    **{f"separator {mark!r}": PLAIN.replace(",", mark) for mark in (";", "\t", "|", ", ", " , ")},
    **{f"line end {end!r}": PLAIN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n\n", ",\n")},
    "mixed line ends": PLAIN.replace("\n", "\r\n", 2),
    "no last line end": PLAIN.rstrip(),
    "DOS end of file": PLAIN + "\x1a",
    "header case and spaces": PLAIN.replace("Order ID,Product", " ORDER  id ,product\xa0"),
    "all quoted": '"' + PLAIN.rstrip().replace(",", '","').replace("\n", '"\n"') + '"',
    "stray quotes in the header": PLAIN.replace("Qty", '""Qty'),
    "sep line": "sep=;\n" + PLAIN.replace(",", ";"),
    "line of spaces": PLAIN.replace("#", "  \n#"),
    "bare separators": PLAIN + ",,\n,,\n",
    "decomposed accent": PLAIN.replace("é", "e\u0301"),
    "tabs around a value": PLAIN.replace("tea", "\ttea\t"),
    **{name: PLAIN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")},
    "gzip": gzip.compress(PLAIN.encode("utf-16")),
}
NOTED = {
    "Windows-1252": PLAIN.encode("cp1252"),
    "Sales": "Sales\n\n" + PLAIN,
    "Sales, May": '\ufeff"Sales, May",,\n,,\n' + PLAIN,
    "Exported": "Exported,2024-01-01\nProduct,All\n" + PLAIN,
    "Total | 7": PLAIN + "Total,,7\n",
    "Grand total": PLAIN + "\nGrand total,3,7\nPrinted by Ann,,\n",
    "Source: till 2": PLAIN + "Source: till 2,,\n",
    "4 rows": PLAIN + "(4 rows)\n",
    "Summe": PLAIN.replace("\n", "\r\n", 2) + "Summe,,7",
    "a totals row": PLAIN.replace("#", "Subtotal,,3\n#"),
    "repeat of the header": PLAIN.replace("#", "Order ID,Product,Qty\n#"),
    "end before": PLAIN.replace("milk,2", "milk"),
}


@pytest.mark.parametrize("form", SAME)
def test_ordinary_forms(read, save, form):
    assert read(save(SAME[form]), **KEYS) == LINES
    assert read.notes == ["Found the columns: quantity 'Qty'."]


@pytest.mark.parametrize("note", NOTED)
def test_what_is_left_out_or_assumed_is_noted(read, save, note):
    assert read(save(NOTED[note]), **KEYS) == LINES
    assert note in " ".join(read.notes)


@pytest.mark.parametrize("first_end", ["\n", "\r\n"])  # mixed ends take the path through Python
@pytest.mark.parametrize(
    ("cell", "item"),
    [
        ('"salt, coarse"', "salt, coarse"),
        ('"Ben\'s ""best"""', 'Ben\'s "best"'),
        ('"two\n\nlines"', "two\n\nlines"),
        ('12" pizza', '12" pizza'),
        ('"Big" pizza', '"Big" pizza'),
        ("NULL", "NULL"),
        ("Total", "Total"),
        ("a\\", "a\\"),
        (" ", None),
        ('""', None),
    ],
)
def test_awkward_items(read, save, first_end, cell, item):
    assert read(save(f"b,i{first_end}1,x\n2,{cell}\n"), basket="b", item="i") == [("1", "x"), ("2", item)]


def test_a_product_called_total_is_data(read, save):
    assert read(save("i,b\nx,1\nTotal,1\n"), basket="b", item="i") == [("1", "Total"), ("1", "x")]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("item", ["é", "€", "Ben’s", "Größe", "½ pint"])  # noqa: RUF001
def test_short_files_are_decoded(read, save, encoding, item):
    assert read(save(f"b,i\n1,{item}\n", encoding=encoding), basket="b", item="i") == [("1", item)]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_surprises_late_in_a_long_file(read, save, encoding):
    file = save("b,i,q\n" + "1234567,123456,1\n" * 150_000 + '007,crème,2.5\n#1,"1E5",3\n', encoding=encoding)
    assert read(file, basket="b", item="i", where="q > 2.2") == [("#1", "1E5"), ("007", "crème")]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
@pytest.mark.parametrize("place", [2**16 - 1, 2**16, 2**18 - 1, 2**18 + 30_000])
def test_one_accent_at_any_place(read, save, encoding, place):
    rows, rest = divmod(place - len("b,i\n2,"), 4)
    item = "x" * rest + "é"
    file = save("b,i\n" + "1,a\n" * rows + f"2,{item}\n" + "1,a\n" * 50_000, encoding=encoding)
    assert read(file, basket="b", item="i", where="b = '2'") == [("2", item)]


def test_overrides(read, save):
    file = save("b:i\n1:чай\n", encoding="cp1251")
    assert read(file, basket="b", item="i", delimiter=":", encoding="cp1251") == [("1", "чай")]
    with pytest.raises(SqlRulesError, match=r"line 2: .* not valid utf-8"):
        read(file, basket="b", item="i", delimiter=":", encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("b,i\n1,a\n2,salt, coarse\n3,a\n", "line 3 has 3 fields"),
        ("b,i\n1,a\n2\n3,a\n", "line 3 has 1 fields"),
        ('b,i\n1,"x\ny"\n2,"a\n3,a\n', "line 4: a quote opens"),
        ("b,i,I\n1,a,b\n", "more than one column"),
        ("milk,bread\nmilk\n", "no column 'b', 'i'.*'baskets'"),
        ("", "is empty"),
        ("\n \n", "is empty"),
        (gzip.compress(b"b,i\n1,a\n", mtime=0)[:-6], "damaged"),
        (b"PK\x03\x04 and no more", "as a workbook"),
        (b"PAR1\x15 and no more", "as Parquet"),
        (bytes(range(256)) * 8, "not text"),
    ],
)
def test_a_broken_file_is_explained_and_spares_the_callers_transaction(con, save, content, message):
    con.execute("BEGIN; CREATE TABLE mine AS SELECT 1")
    with pytest.raises(SqlRulesError, match=message):
        sqlrules.mine(con, save(content), basket="b", item="i")
    con.execute("COMMIT")
    assert objects(con) == ["mine"]


@pytest.mark.parametrize("mark", [",", ";", "\t", "|", " "])
def test_baskets_file(read, save, mark):
    file = save("a b  c \n\nb\n007 a\n\n".replace(" ", mark), "baskets.txt")
    assert read(file, shape="baskets") == [(1, "a"), (1, "b"), (1, "c"), (3, "b"), (4, "007"), (4, "a")]
    assert "blank line" in read.notes[0]


def test_baskets_keep_commas_and_spaces_in_names(read, save):
    assert read(save("salt, coarse;tea\n"), shape="baskets") == [(1, "salt, coarse"), (1, "tea")]
    assert read(save("whole milk\n#1\n"), shape="baskets") == [(1, "whole milk"), (2, "#1")]


@pytest.mark.parametrize("above", ["Weekly report\n\n", "# made today\n", "Item 1,Item 2\n"])
def test_what_stands_above_baskets(save, above):
    result = sqlrules.mine_itemsets(":memory:", save(above + "a,b\n" * 5), shape="baskets")
    assert (result.baskets, counts(result)) == (5, {"a": 5, "b": 5, "ab": 5})
    assert "left out above" in result.notes[0]


def test_a_table_read_as_baskets_is_noted(read, save):
    read(save(PLAIN), shape="baskets")
    assert "looks like a header" in read.notes[0]


def test_glob_of_unlike_files(read, save, tmp_path, monkeypatch):
    save("b,i\n1,a\n", "may [1]/a.csv")
    save("I;extra;B\nb;x;1\n", "may [1]/b.csv")
    monkeypatch.chdir(tmp_path / "may [1]")
    assert read("*.csv", basket="b", item="i") == [("1", "a"), ("1", "b")]
    assert read("a.csv", basket="b", item="i") == [("1", "a")]
    assert read("*.csv", shape="wide", columns="i") == [(1, "i=a"), (2, "i=b")]
    pattern = read.lines.description
    monkeypatch.chdir(tmp_path)
    assert len(read(pattern, basket="b", item="i")) == 2


def test_parquet_and_json_lines(read, save, tmp_path):
    duckdb.sql(f"COPY (SELECT 7 AS b, [1, 2] AS i) TO '{tmp_path / 'x.parquet'}'")
    assert read(tmp_path / "x.parquet", basket="b", item="i") == [(7, 1), (7, 2)]
    records = '\ufeff{"b": 1, "i": ["é"]}\n{"b": "A", "i": []}\n'
    assert read(save(records, "x.jsonl"), basket="b", item="i") == [("1", "é"), ("A", None)]
    assert read(save(gzip.compress(b'["a", "b"]\n["a"]\n'), "x.jsonl.gz")) == [(1, "a"), (1, "b"), (2, "a")]
    with pytest.raises(SqlRulesError, match="as JSON"):
        read(save(records + '{"b": ', "x.jsonl"), basket="b", item="i")


def test_a_table_wins_over_a_file_and_a_file_over_a_query(con, save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("b,i\n1,f\n", "x.csv")
    save("b,i\n1,f\n", "from shop.csv")
    con.execute("""CREATE TABLE "x.csv" AS SELECT 1 AS b, 't' AS i""")
    for source, item in {"x.csv": "t", tmp_path / "x.csv": "f", "from shop.csv": "f"}.items():
        assert counts(sqlrules.mine_itemsets(con, source, basket="b", item="i", min_count=1)) == {item: 1}


def test_missing_files(path, save, tmp_path):
    for source, message in {"gone.csv": "no file", "x/*.csv": "no file", tmp_path: "is a folder"}.items():
        with pytest.raises(SqlRulesError, match=message):
            sqlrules.mine(path, source, **KEYS)
    assert not path.exists()
    assert sqlrules.mine(path, str(save(PLAIN)), **KEYS).baskets == 3
    assert path.exists()


def test_reading_changes_and_leaves_nothing(con, save, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    file = save("Title\n" + PLAIN, encoding="cp1252")
    before = file.read_bytes()
    con.execute("SET default_collation = 'nocase.noaccent'; SET preserve_insertion_order = false")
    assert sqlrules.profile(con, file, where="Qty > 1", **KEYS).baskets == 2
    assert (file.read_bytes(), os.listdir(scratch), objects(con)) == (before, [], [])


def test_one_command(save):
    done = cli("mine", ":memory:", save(PLAIN), "--basket", "Order ID", "--item", "Product", "--min-count", 1)
    assert done.returncode == 0
    assert "2 rules" in done.stdout


@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_SEEDS", 4))))
@pytest.mark.slow
def test_damaged_files_end_in_a_result_or_an_error(read, save, shared_con, seed):
    chance = random.Random(seed)
    pieces = [b'"', b",", b";", b"\n", b"\r", b"\0", b"\xe9", b"\xff\xfe", b" ", b"\t", b"Total", b"1.234", b"\x1f\x8b"]
    shapes = [{**KEYS, "where": "Qty > 0"}, KEYS, {"shape": "baskets"}, {"shape": "wide"}, {"shape": "onehot"}]
    outcomes = set()
    for _ in range(40):
        content = chance.choice([*SAME.values(), *NOTED.values()])
        content = bytearray(content if isinstance(content, bytes) else content.encode())
        for _ in range(chance.randrange(4)):
            at = chance.randrange(len(content) + 1)
            content[at : at + chance.choice([0, 0, 1, 9, 99])] = chance.choice([b"", *pieces])
        try:
            outcomes.add(type(read(save(bytes(content)), **chance.choice(shapes))))
        except SqlRulesError:
            outcomes.add(SqlRulesError)
    assert outcomes == {list, SqlRulesError}
    assert objects(shared_con) == []
