"""Read a delimited text file such as a CSV. Python finds the header and footer, and DuckDB reads the rows between."""

import csv
import os
import re
import shutil
from collections import Counter
from contextlib import suppress
from itertools import islice, takewhile
from typing import BinaryIO

import duckdb

from sqlrules.db import build
from sqlrules.db.render import SqlFile, Table, identifier, snippet
from sqlrules.db.session import Row, Session
from sqlrules.errors import SqlRulesError
from sqlrules.sources.files.decoding import TextCopy, line_ends
from sqlrules.sources.files.layout import HEAD_ROWS, TableLayout, filled, find_header, find_layout, note_left_out, shown
from sqlrules.sources.files.paths import literal
from sqlrules.sources.shapes import numbered
from sqlrules.sources.split import trimmed
from sqlrules.sources.wanted import WantedColumns

SQL = SqlFile("sources/files")

DELIMITERS = ("\t", ";", ",", "|", "\x01")
DECLARED = r'(?i)"?sep=([^"\n])"?\s*'  # This matches a first line that tells Excel the separator.
OPEN_QUOTE = (
    "a quote opens and is not closed at the end of a value. "
    'Put the value in quotes, and double each quote inside it: "12"" pizza".'
)
_NO_DELIMITER = "\x1e"  # Text does not hold this mark, so each line is read as one cell.
_TAIL_BYTES = 1 << 16
_FOOT_ROWS = 20


def load(session: Session, text: TextCopy, wanted: WantedColumns) -> tuple[Table, str]:
    """Load the columns that the job uses as trimmed text, and return their table and the file's separator."""
    with text.path.open(encoding="utf-8", newline="\n") as stream:
        lines = list(islice(stream, 5 * HEAD_ROWS))
    declared = re.fullmatch(DECLARED, "".join(lines[:1]))
    visible = ["\n", *lines[1:]] if declared else lines
    delimiter = text.delimiter or (declared[1] if declared else _find_delimiter(visible, wanted))
    head = _first_rows(visible, delimiter)
    layout = find_layout(session, text.where, list(head.values()), wanted)
    skip = max([0, *head][layout.rows_above], 1 if declared else 0)
    with text.path.open("r+b") as copy:
        # DuckDB heeds the quotes in lines that it skips, and a stray one would swallow the rows.
        copy.write("".join(lines[:skip]).replace('"', " ").encode())
        footer = _cut_footer(copy, delimiter, layout)
    note_left_out(session, text.where, "below the table", footer)
    if not wanted.has_key and not any(map(filled, footer)) and any(len(cells) > 1 for cells in footer):
        session.note(f"{text.where}: the rows of bare separators at the end were not counted as baskets.")

    table, rejected = _read(session, text, delimiter, skip, layout, wanted.has_key)
    if rejected:
        session.drop(table)
        _mend(session, text, delimiter, layout, rejected)
        table, rejected = _read(session, text, delimiter, skip, layout, wanted.has_key)
    if rejected:
        raise SqlRulesError(f"{text.where} has a line that cannot be read: {rejected[0][1]!r:.80}.")
    return table, delimiter


def _first_rows(lines: list[str], delimiter: str) -> dict[int, list[str]]:
    """Parse the first rows into cells, keyed by the number of the line on which each row ends."""
    reader = csv.reader((line.strip(" \n") + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    rows = {}
    with suppress(csv.Error):  # The parser fails on a very long cell, which cannot be part of a header.
        for cells in islice(reader, HEAD_ROWS):
            rows[reader.line_num] = cells
    return rows


def _find_delimiter(lines: list[str], wanted: WantedColumns) -> str:
    """Return the separator that reveals most named columns, and then gives most rows the header's width."""

    def merit(delimiter: str) -> tuple[int, int, int]:
        rows = list(_first_rows(lines, delimiter).values()) or [[]]
        header, named = find_header(rows, wanted)
        width = len(rows[header])
        return named, Counter(map(len, rows[header:]))[width] * (width > 1), width

    best = max((mark for mark in DELIMITERS if any(mark in line for line in lines)), key=merit, default=",")
    is_one_column = best == wanted.options.split and merit(best)[2] == 1
    return _NO_DELIMITER if is_one_column else best


def _cut_footer(copy: BinaryIO, delimiter: str, layout: TableLayout) -> list[list[str]]:
    """Cut the totals, remarks and blank lines off the end of the scratch copy, and return their cells."""
    start, end = copy.tell(), copy.seek(0, 2)
    is_midline = copy.seek(max(start, end - _TAIL_BYTES)) > start
    last = copy.readlines()[is_midline:][-_FOOT_ROWS:]
    # Above a line with an odd number of quotes, a line may be part of a value.
    tail = list(takewhile(lambda line: line.count(b'"') % 2 == 0, reversed(last)))[::-1]
    rows = [_cells(line.decode(), delimiter) for line in tail]
    kept = len(rows) - layout.footer(rows)
    copy.truncate(end - sum(map(len, tail[kept:])))
    return rows[kept:]


def _read(
    session: Session, text: TextCopy, delimiter: str, skip: int, layout: TableLayout, has_key: bool
) -> tuple[Table, list[Row]]:
    """Read the rows into a table, and return it with the lines that DuckDB rejected.

    Faulty lines are collected instead of raised, because an error would abort the caller's transaction.
    """
    rejects, scans = (Table("temp", "main", f"sqlrules_scratch_{os.urandom(6).hex()}") for _ in range(2))

    @session.cleanups.callback
    def drop_rejects() -> None:
        with suppress(duckdb.Error):
            session.run(snippet("DROP TABLE IF EXISTS $one; DROP TABLE IF EXISTS $other", one=rejects, other=scans))

    cells = {name: identifier(f"field_{place}") for name, place in layout.used.items()}
    query = SQL.query(
        "cells",
        file=literal(text.path),
        delimiter=delimiter,
        skip=skip,
        fields=build.struct({f"field_{place}": "VARCHAR" for place in range(len(layout.cells))}),
        columns=[build.aliased(cell if text.is_bare else trimmed(cell), name) for name, cell in cells.items()],
        rejects=rejects.name,
        scans=scans.name,
    )
    table = session.table(query if has_key else numbered(query))
    return table, session.run(SQL.query("rejected_lines", rejects=rejects))


def _mend(session: Session, text: TextCopy, delimiter: str, layout: TableLayout, rejected: list[Row]) -> None:
    """Rewrite the rejected lines in the scratch copy, padding short lines and escaping stray quotes.

    Raise an error if a line's cells may have slipped into the wrong columns.
    """
    width, faulty = len(layout.cells), text.path.replace(text.path.with_name("faulty"))
    with faulty.open("rb") as old, text.path.open("wb") as new:
        for start, line in session.until_cancelled(rejected):
            new.write(old.read(start - old.tell()))
            old.seek(len(line.encode()), 1)
            new.write(b"\n" * (len(line) - len(line.lstrip("\n"))))
            cells = _cells(line, delimiter)
            if not filled(cells):
                continue
            if fault := _fault(line, cells, layout):
                new.flush()
                raise SqlRulesError(f"{text.where}, line {line_ends(text.path) + 1:,}{fault}")
            if len(cells) <= filled(layout.cells)[-1]:
                session.note(f"{text.where}: some lines end before the last columns, which this run does not need.")
            quoted = ('"' + cell.replace('"', '""') + '"' for cell in (cells + [""] * width)[:width])
            new.write(delimiter.join(quoted).encode())
        shutil.copyfileobj(old, new)
    faulty.unlink()


def _fault(line: str, cells: list[str], layout: TableLayout) -> str | None:
    """Return the end of an error message for a line that cannot be mended safely, or None if it can be."""
    spans_lines = "\n" in line.strip("\n")
    if any(cell.startswith('"') and cell in line and (spans_lines or cell.count('"') % 2) for cell in cells):
        return f": {OPEN_QUOTE}"
    if filled(cells)[-1] < len(layout.cells) and not layout.lacks_fields(cells):
        return None
    return (
        f" has {len(cells)} fields, but the header has {len(layout.cells)}: {shown(cells)!r}. Mend the line (a value "
        "that holds the separator needs quotes), or name the delimiter. If each line is a basket, use shape='baskets'."
    )


def _cells(line: str, delimiter: str) -> list[str]:
    """Split a line into cells.

    Quotes that do not enclose a whole value stay part of the value.

    >>> _cells('1,"Big" pizza,"a, b" ', ",")
    ['1', '"Big" pizza', 'a, b']
    """
    mark = re.escape(delimiter)
    fields = re.findall(rf' *(?:"((?:[^"]|"")*)" *|([^{mark}]*)){mark}', line.strip(" \n") + delimiter)
    return [quoted.replace('""', '"') or bare for quoted, bare in fields]
