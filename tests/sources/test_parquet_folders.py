"""Folders of Parquet files as Spark, Hive and the table formats leave them."""

import pyarrow as pa
import pytest
from pyarrow import parquet

import sqlrules
from sqlrules import SqlRulesError

KEYS = {"basket": "basket", "item": "item"}


@pytest.fixture
def write(tmp_path):
    """Write a file of one line below the folder `sales`."""

    def one_line(name, item="tea", **columns):
        (file := tmp_path / "sales" / name).parent.mkdir(parents=True, exist_ok=True)
        parquet.write_table(pa.Table.from_pylist([{"basket": 1, "item": item, **columns}]), file)
        return file

    return one_line


@pytest.mark.parametrize("pattern", ["", "**/*.parquet", "**/*"])
def test_unfinished_and_hidden_files_are_left_out(read, write, tmp_path, pattern):
    write("part-0.parquet")
    for name in ("_temporary/0/part-1.parquet", ".staging/a.parquet", ".a.parquet", "_a.parquet", "_metadata"):
        write(name, "unfinished")
    (tmp_path / "sales/_SUCCESS").touch()
    assert read(tmp_path / "sales" / pattern, **KEYS) == [(1, "tea")]
    assert "part-1.parquet" in read.notes[0] and "_SUCCESS" not in read.notes[0]
    assert read(read.lines.description, **KEYS) == [(1, "tea")]


@pytest.mark.parametrize("source", ["_old", "_old/*.parquet", "_*/*.parquet", "_old/a.parquet"])
def test_a_hidden_name_that_is_spelled_out_is_read(read, write, tmp_path, source):
    write("_old/a.parquet")
    assert read(tmp_path / "sales" / source, **KEYS) == [(1, "tea")]


def test_parquet_is_read_under_any_name(read, write, tmp_path):
    for name in ("a.parquet", "b.PARQUET", "000000_0", "c.pq", "_day=1/d.parquet"):
        write(name, name)
    (tmp_path / "sales/000001_0").touch()
    (tmp_path / "sales/README.md").write_text("Sales")
    assert len(read(tmp_path / "sales", **KEYS)) == 5
    assert "README.md" in read.notes[0]


@pytest.mark.parametrize(
    ("sign", "name"), [("_delta_log/0.json", "Delta"), (".hoodie/a", "Hudi"), ("metadata/v1.metadata.json", "Iceberg")]
)
@pytest.mark.parametrize("source", ["", "sales", "sales/data/year=1", "sales/data/*/*.parquet"])
def test_a_table_with_old_rows_is_refused(read, write, tmp_path, sign, name, source):
    write("data/year=1/a.parquet")
    (file := tmp_path / "sales" / sign).parent.mkdir()
    file.write_text("{}")
    with pytest.raises(SqlRulesError, match=f"the {name} table"):
        read(tmp_path / source, **KEYS)


def test_a_key_that_is_in_the_files_too_does_not_hide_the_others(read, write, tmp_path):
    write("year=1/store=1/a.parquet", "tea", store="Harbour")
    write("year=2/store=2/a.parquet", "jam", store="Hill")
    write("year=__HIVE_DEFAULT_PARTITION__/store=2/a.parquet", "bun", store="Hill")
    parquet.write_table(parquet.ParquetFile(write("year=0/store=1/a.parquet", store="")).read()[:0], write("empty"))
    (tmp_path / "sales/empty").replace(tmp_path / "sales/year=0/store=1/a.parquet")
    found = read(tmp_path / "sales", {"year": "year + 1", "store": "store"}, **KEYS)
    assert found == [(1, "bun", None, "Hill"), (1, "jam", 3, "Hill"), (1, "tea", 2, "Harbour")]


def test_the_mined_folder_is_read_again_and_not_written_over(con, write, tmp_path):
    write("000000_0", "tea")
    file = write("b.PARQUET", "jam")
    result = sqlrules.mine(con, tmp_path / "sales", **KEYS, min_count=1)
    write("_temporary/0/c.parquet", basket=2)
    assert result.evaluate()["support"].to_pylist() == [1, 1]
    with pytest.raises(SqlRulesError, match="read by the source"):
        result.export(file)
