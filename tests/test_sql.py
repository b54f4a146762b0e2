"""sql/ is what an analyst can read, and what runs is SQL that another parser understands too."""

import logging
import re
from pathlib import Path

import pytest
import sqlglot
from helpers import mine, mine_itemsets, store_rows
from sqlglot import exp

import sqlrules
from sqlrules.db import build
from sqlrules.db.render import Query, SqlFile, identifier, placeholders, snippet, text

ROOT = Path(__file__).parent.parent
FILES = [path.relative_to(ROOT / "sql").with_suffix("").as_posix() for path in sorted((ROOT / "sql").rglob("*.sql"))]
FILES.remove("sqlrules")  # it is put together from the others
CODE = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "sqlrules").rglob("*.py"))

# DuckDB's syntax that sqlglot lacks.
NOT_IN_SQLGLOT = [r"CREATE OR REPLACE\s+MACRO", r"COMMENT ON MACRO TABLE"]


@pytest.mark.parametrize("path", FILES)
def test_every_block_is_used_and_states_its_inputs(path):
    file = SqlFile(path)
    assert len(file.blocks) == file.path.read_text(encoding="utf-8").count("-- name:") > 0
    assert f'SqlFile("{path}")' in CODE
    for name, block in file.blocks.items():
        assert f'"{name.removeprefix("count_")}"' in CODE or f'"{name}"' in CODE, name
        stated = set(re.findall(r"\$(\w+)", block.inputs))
        assert stated == set(placeholders(block.template)), name


def test_steps_form_one_flat_chain_and_users_text_is_not_indented(con):
    first = Query("first_step", snippet("SELECT $text AS $name", text="two\nlines", name=identifier("a\nb")))
    second = build.select("second_step", first)
    statement = text(build.union_all("both", [first, second]))
    assert re.findall(r"^(?:WITH )?(\w+) AS \($", statement, re.MULTILINE) == ["first_step", "second_step"]
    assert con.sql(statement).to_arrow_table().to_pylist() == [{"a\nb": "two\nlines"}] * 2


def test_sqlglot_parses_every_statement_of_a_run(con, engine, caplog, tmp_path):
    rows = [
        {"basket": basket, "item": item, "kind": item.upper(), "shop": basket % 2, "times": 2, "price": 1.5}
        for basket, items in enumerate(["abc", "abc", "abc", "abcd", "ab", "bc", "d", "ad"])
        for item in items
    ]
    store_rows(con, rows)
    options = {"segment": "shop", "weight": "times", "labels": "kind", "max_basket_size": 9, "ignore_case": True}
    with caplog.at_level(logging.DEBUG, "sqlrules"):
        mine(con, engine=engine, levels="kind", max_antecedent=2, consequent="c", min_lift=0.5).recommend(["a"])
        result = mine(con, engine=engine, across="kind", non_redundant=True, max_p=1, adjust=False, top=9, **options)
        mine_itemsets(con, engine=engine, keep="closed")
        result.filter("lift > 0").evaluate(by="price", amount="price", into="recount")
        result.recommend_all(), result.matches(), str(result), result.export(tmp_path / "rules.csv")
        sqlrules.profile(con, "sales", basket="basket", item="item")
    logged = [record.getMessage() for record in caplog.records if record.levelno == logging.DEBUG]
    statements = [each for each in logged if each.endswith(";") and not re.search("|".join(NOT_IN_SQLGLOT), each)]
    assert len(statements) > 200
    for statement in statements:
        for tree in sqlglot.parse(statement, read="duckdb"):
            assert not isinstance(tree, exp.Command), statement
            assert len(list(tree.find_all(exp.With))) <= 1, statement
