"""Refuse the totals of a pivot table, which a one-hot source would take for one more item and one more basket."""

import re

from sqlrules.db import build, types
from sqlrules.db.render import Sql, SqlFile, Table, identifier, snippet, text
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.options.source import SourceOptions
from sqlrules.sources.source import SourceColumn

SQL = SqlFile("sources/shapes")

MARGIN = re.compile(r"All|(?i:(grand )?total)")  # A margin of means or maxima is no sum, and is known by its name.
_FEWEST_ROWS = 4  # In fewer rows, a value may be the sum of the others by chance.
_COLUMNS_LOOKED_AT = 5


def refuse_totals(session: Session, rows: Table, columns: list[SourceColumn], key: Sql, options: SourceOptions) -> None:
    """Refuse a first or last column that is the sum of the others, and a row that is the sum of the others."""
    columns = [column for column in columns if column.type.id in {*types.NUMBERS, "varchar"}]
    if len(columns) < 2:
        return
    numbers = [SQL.expression("cell_number", cell=column.sql) for column in columns]
    margin = columns[-1].name if MARGIN.fullmatch(columns[-1].name) else None
    some = build.array([numbers[0], *numbers[-_COLUMNS_LOOKED_AT:]])
    if not margin and not session.run(SQL.query("first_above_one", rows=rows, cells=some)):
        return
    cells, faults = build.array(numbers), []
    is_first, is_last, is_last_filled = session.row(
        SQL.query("total_columns", rows=rows, cells=cells, fewest=_FEWEST_ROWS)
    )
    if not options.columns and len(columns) > 2 and (is_first or is_last or (margin and is_last_filled)):
        name = columns[0 if is_first else -1].name
        faults.append(f"The column {name!r} is the total of the others: delete it, or name the items with `columns`.")
    sums = build.array(snippet("sum($number)", number=number) for number in numbers)
    query = SQL.query("total_row", rows=rows, key=key, cells=cells, sums=sums, margin=margin, fewest=_FEWEST_ROWS)
    for (label,) in session.run(query):
        way_out = "delete it"
        if len(options.basket) == 1:
            way_out += f", or add where: {text(identifier(options.basket[0]))} <> {text(snippet('$key', key=label))}"
        faults.append(f"The row {label!r} is the total of the others: {way_out}.")
    if faults:
        raise SqlRulesError(" ".join(["This is a pivot table with its totals.", *faults]))
