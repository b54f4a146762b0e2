"""A caller's settings change neither whether a call works nor what it gives."""

import duckdb
import pyarrow.parquet as pq
import pytest

import sqlrules

VIEWS = "SET arrow_output_version = '1.5'; SET produce_arrow_string_view = true; SET arrow_output_list_view = true"
SETTINGS = [
    "SET produce_arrow_string_view = true",
    VIEWS,
    "SET arrow_lossless_conversion = true",
    "SET arrow_large_buffer_size = true",
    f"{VIEWS}; SET arrow_lossless_conversion = true; SET arrow_large_buffer_size = true",
]
ITEMS = [
    "'an item with a long name ' || n",
    "CAST(md5(CAST(n AS VARCHAR)) AS UUID)",
    "CAST(n AS HUGEINT)",
    "CAST(n AS DECIMAL(4, 1))",
    "n = 1",
]


def test_a_quoted_file_under_a_locked_configuration(con, path, tmp_path):
    (file := tmp_path / "quoted.csv").write_text('basket,item\n1,"gin, dry"\n1,tonic\n2,"gin, dry"\n2,tonic\n')
    con.execute("SET lock_configuration = true")
    for database in (con, path):
        assert len(sqlrules.mine(database, file, basket="basket", item="item")) == 2


def outputs(setting, item, folder):
    with duckdb.connect() as con:
        con.execute(
            f"{setting}; CREATE TABLE sales AS SELECT basket, {item} AS item, 'no. ' || n AS name,"
            " CAST('x' AS ENUM('x')) AS shop FROM range(3) b(basket), range(2) i(n) WHERE basket + n < 3"
        )
        options = {"basket": "basket", "item": "item", "labels": "name", "segment": "shop"}
        result = sqlrules.mine(con, "sales", engine="fpgrowth", **options)
        tables = [result.to_arrow(), result.recommend_all(), result.matches(), result.evaluate(by="shop")]
        tables.append(pq.read_table(result.export(folder / "rules.parquet")))
        assert all(table.num_rows for table in tables)
        result.export(folder / "rules.xlsx")
        return (
            [sorted(table.to_pylist(), key=str) for table in tables],
            [result.export(folder / name).read_bytes() for name in ("rules.csv", "rules.jsonl")],
            result.to_pandas().to_dict(),
            result.to_polars().to_dicts(),
        )


@pytest.mark.parametrize("item", ITEMS)
@pytest.mark.slow
def test_arrow_settings_change_no_output(item, tmp_path):
    expected = outputs("", item, tmp_path)
    for setting in SETTINGS if item == ITEMS[0] else SETTINGS[-1:]:
        assert outputs(setting, item, tmp_path) == expected, setting
