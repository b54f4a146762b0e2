"""The statements that create the macros, and sql/sqlrules.sql, which holds them all."""

import re

from sqlrules.db.render import Sql, SqlFile, Table, snippet, text
from sqlrules.macros.arguments import add_lines, add_options
from sqlrules.macros.baskets import add_baskets
from sqlrules.macros.plan import add_extent
from sqlrules.macros.rules import add_rules
from sqlrules.macros.search import add_itemsets
from sqlrules.macros.steps import Steps
from sqlrules.mining import decode
from sqlrules.recommending.query import macro_body
from sqlrules.rules import generate
from sqlrules.store import kinds, macro

SQL = SqlFile("macros/script")

MINE, ITEMSETS = "sqlrules_mine", "sqlrules_itemsets"
REVISION = 2  # Raise this in a release that changes either macro, so that an earlier release leaves them alone.

_HEADING = """\
-- Table macros for any client of DuckDB 1.5 or later: sqlrules_mine, sqlrules_itemsets, sqlrules_recommend.
-- Run this file once in a database. It replaces any macros of those names. docs/sql.md is the manual.
--
-- `sqlrules sql` puts it together from the other files in sql/, which the Python engine runs too. Edit only those.
"""


def script(temp: bool = False) -> str:
    """Return the text of sql/sqlrules.sql, which creates all the macros. With `temp`, they are TEMP macros."""
    keyword = snippet("TEMP" if temp else "")
    statements = [SQL.statement("version_check"), SQL.statement("end_version_check")]
    statements += [mining_macro(name, snippet(name), keyword) for name in (MINE, ITEMSETS)]
    statements.append(macro.creation(snippet(macro.NAME), keyword, macro_body()))
    code = "".join(f"\n\n{text(statement)};\n" for statement in statements)
    # The pattern removes the spaces and blank lines that empty placeholders leave.
    return _HEADING + re.sub(r"(?<=REPLACE ) |^ +\n", "", code, flags=re.MULTILINE)


def mining_macro(name: str, place: Table | Sql, temp: Sql) -> Sql:
    """Return the statement that creates the macro MINE or ITEMSETS, as `name` says, at `place`."""
    steps, of_rules = Steps(), name == MINE
    steps.view(SQL, "sqlrules_needs_duckdb_1_5")
    lines = add_lines(steps)
    baskets = add_baskets(steps, lines, add_options(steps, of_rules))
    extent = add_extent(steps, baskets)
    found = itemsets = add_itemsets(steps, baskets, extent)
    items = decode.SQL.expression("decoded_ids", dictionary=baskets.dictionary)
    if of_rules:
        rules = add_rules(steps, baskets, extent, itemsets)
        found = steps.view(generate.SQL, "with_sides", rules=rules, itemsets=itemsets, items=items)
    decoding, kind = ("decoded_rules", "rules") if of_rules else ("decoded_itemsets", "itemsets")
    decoded = steps.view(decode.SQL, decoding, found=found, segments=baskets.thresholds, items=items)
    columns = [snippet(column.name) for column in kinds.KINDS[kind].layout(set()).parts[0].columns]
    result = SQL.expression("result", rows=decoded, columns=columns)
    mark = snippet(f"sqlrules_revision_{REVISION}")
    return SQL.statement(name, temp=temp, macro=place, revision=mark, steps=steps.chain, result=result)
