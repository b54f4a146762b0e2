"""A workbook of one sheet, in which all text is stored as text."""

import io
import math
from typing import Any, BinaryIO

from sqlrules.db import build, types
from sqlrules.db.render import Query, Sql, SqlFile, snippet
from sqlrules.db.session import Row
from sqlrules.errors import SqlRulesError, require
from sqlrules.output.export_rows import ExportColumn, ExportRows

SQL = SqlFile("output/export")

MOST_ROWS = 1_048_575  # A worksheet holds this many rows below its header.
MOST_CHARACTERS = 32_767

_BATCH_ROWS = 2_000
_NUMBER_FORMATS = {"support": "0.00##%", "confidence": "0.0%", "lift": "0.00", "adjusted_lift": "0.00"}
_OTHER_FORMATS = "Export to .csv or .parquet"


def write_xlsx(rows: ExportRows, file: BinaryIO) -> None:
    xlsxwriter = require("xlsxwriter", "An export to xlsx", "xlsxwriter")
    query = _cells_that_fit(rows)
    # Zipped, even a full sheet is small. If xlsxwriter met a failing disk, it would leave its archive open.
    archive = io.BytesIO()
    folder = str(rows.session.scratch_folder)
    with rows.batches(query, _BATCH_ROWS) as (_, batches):
        book = xlsxwriter.Workbook(archive, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        sheet = _start_sheet(book, rows)
        try:
            records = (row for batch in batches for row in zip(*batch.to_pydict().values(), strict=True))
            for number, row in enumerate(records, 1):
                _write_row(sheet, number, row)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            sheet.row_data_fh.close()
    file.write(archive.getbuffer())


def _cells_that_fit(rows: ExportRows) -> Query:
    if rows.count > MOST_ROWS:
        raise SqlRulesError(
            f"A worksheet holds {MOST_ROWS:,} rows, and this export has {rows.count:,}. {_OTHER_FORMATS}, "
            'or narrow the result with a filter such as "count >= 100".'
        )

    def cell(column: ExportColumn) -> Sql:
        return SQL.expression("readable_list", items=column.as_text) if column.is_list else rows.portable(column)

    query = rows.select(cell)
    cells = build.array(snippet("CAST($value AS VARCHAR)", value=each.value) for each in rows.columns if each.is_users)
    longest = rows.session.value(SQL.query("longest_cell", cells=cells, rows=query, limit=MOST_CHARACTERS))
    if longest > MOST_CHARACTERS:
        raise SqlRulesError(
            f"A worksheet's cell holds {MOST_CHARACTERS:,} characters, and this export needs {longest:,}. "
            f"{_OTHER_FORMATS}, or mine with shorter names."
        )
    return query


def _start_sheet(book: Any, rows: ExportRows) -> Any:
    sheet = book.add_worksheet(rows.part)
    for place, column in enumerate(rows.columns):
        width = 40 if column.is_list or column.name.endswith("label") else 22 if column.name == "rule_id" else 18
        sheet.set_column(place, place, width, book.add_format({"num_format": _number_format(column)}))
    bold = book.add_format({"bold": True, "bottom": 1})
    sheet.write_row(0, 0, [column.name for column in rows.columns], bold)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, rows.count, len(rows.columns) - 1)
    return sheet


def _number_format(column: ExportColumn) -> str:
    if column.is_list or column.name == "rule_id" or column.kind.id not in types.NUMBERS:
        return "@"  # This is the text format, so a cell stays text even after someone edits it.
    return "0" if column.kind.id in types.INTEGERS else _NUMBER_FORMATS.get(column.name, "General")


def _write_row(sheet: Any, number: int, row: Row) -> None:
    for place, value in enumerate(row):
        if isinstance(value, str):
            if value.startswith("<r>"):  # xlsxwriter would take this for its own markup, and not escape it.
                sheet.write_rich_string(number, place, value[0], value[1], value[2:])
            else:
                sheet.write_string(number, place, value)
        elif value == math.inf:
            sheet.write_string(number, place, "Infinity")
        elif value is not None:
            sheet.write_number(number, place, value)
