"""Read workbooks with python-calamine. A sheet is written out as CSV, and then read like any text file."""

import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from sqlrules.db.job import interruptibly
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing, require
from sqlrules.sources.files.decoding import TextCopy
from sqlrules.sources.files.layout import HEAD_ROWS, find_header
from sqlrules.sources.files.paths import scratch_file
from sqlrules.sources.source import among, find_name, loose_name
from sqlrules.sources.wanted import WantedColumns


def as_text(session: Session, file: Path, wanted: WantedColumns) -> TextCopy:
    """Choose a sheet of a workbook, and write it to a scratch file as CSV."""
    sheet, copy = _choose_sheet(session, file, wanted), scratch_file(session)
    head = _head(sheet)
    header = head[find_header(head, wanted)[0]]
    names = [str(place) for place in range(1, sheet.width + 1)] if wanted.options.header is False else header
    of_the_basket = [*wanted.keys, wanted.options.segment, *wanted.options.time, *wanted.looked_at(names)]
    keys = [place for place, name in enumerate(names) if among([name], of_the_basket)]
    rows = _unmerged(_rows(sheet), sheet, keys) if _has_merges(file) else _rows(sheet)
    with copy.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out, lineterminator="\n").writerows(session.until_cancelled(rows))
    return TextCopy(copy, f"{file}, sheet {sheet.name!r}", ",")


def _choose_sheet(session: Session, file: Path, wanted: WantedColumns) -> Any:
    """Return the sheet that the user named, or else the largest of those that hold most of the named columns."""
    sheets = interruptibly(session, lambda: _read_sheets(file, wanted.options.sheet))
    if not sheets:
        raise SqlRulesError(
            f"{file} has no data" + (f" on sheet {wanted.options.sheet!r}." if wanted.options.sheet else ".")
        )
    named = {sheet.name: find_header(_head(sheet), wanted)[1] for sheet in sheets}
    best = [sheet for sheet in sheets if named[sheet.name] == max(named.values())]
    if len(best) > 1 and 0 < named[best[0].name] == len(set(map(loose_name, wanted.named))):
        raise SqlRulesError(
            f"{file} has these columns on the sheets {listing(sheet.name for sheet in best)}. "
            "Choose one with sheet (--sheet)."
        )
    chosen = max(best, key=lambda sheet: sheet.height * sheet.width)
    if len(best) > 1:
        others = listing(sheet.name for sheet in best if sheet is not chosen)
        session.note(f"{file}: the sheet {chosen.name!r} was read, and not {others}. Choose another with sheet.")
    return chosen


def _read_sheets(file: Path, wanted: str | int | None) -> list[Any]:
    calamine = require("python_calamine", "Reading a workbook", "python-calamine")
    try:
        with file.open("rb") as stream, calamine.CalamineWorkbook.from_filelike(stream) as book:
            worksheets = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
            names = [each.name for each in worksheets if each.visible == calamine.SheetVisibleEnum.Visible]
            by_name = find_name(wanted, [each.name for each in worksheets]) if isinstance(wanted, str) else None
            by_place = [name for place, name in enumerate(names, 1) if wanted is None or str(place) == str(wanted)]
            chosen = [by_name] if by_name else by_place
            sheets = [book.get_sheet_by_name(name, load_merged_cells=_has_merges(file)) for name in chosen]
    except BaseException as error:  # A panic in the reader is not an Exception. Ctrl-C never reaches this thread.
        raise SqlRulesError(
            f"Cannot read {file} as a workbook: {error}. "
            "Unpack it if it is a zip archive, or save it again without a password."
        ) from error
    if wanted is not None and not sheets:
        raise SqlRulesError(f"{file} has no sheet {wanted!r}. Its sheets, counted from 1, are {listing(names)}.")
    return [sheet for sheet in sheets if sheet.start is not None]


def _has_merges(file: Path) -> bool:
    return file.suffix.lower() != ".ods"


def _head(sheet: Any) -> list[list[str]]:
    return list(islice(_rows(sheet), HEAD_ROWS))


def _rows(sheet: Any) -> Iterator[list[str]]:
    for values in sheet.iter_rows():
        row = list(map(_text, values))
        yield row if any(row) else []


def _unmerged(rows: Iterator[list[str]], sheet: Any, places: list[int]) -> Iterator[list[str]]:
    """Yield the rows with each merged key copied down, since a sheet stores a merged value only in its first row."""
    ends = {(top + 1, left - sheet.start[1]): bottom + 1 for (top, left), (bottom, _) in sheet.merged_cell_ranges}
    spans = dict.fromkeys(places, (0, ""))
    for number, row in enumerate(rows, 1):
        for place in places if ends and row else ():
            if (number, place) in ends:
                spans[place] = ends[number, place], row[place]
            elif number <= spans[place][0]:
                row[place] = spans[place][1]
        yield row


def _text(value: object) -> str:
    """Return a cell as text.

    Fractions keep 15 digits, as a spreadsheet shows them, and whole numbers lose their .0.

    >>> _text(1001.0), _text(0.1 + 0.2), _text(True)
    ('1001', '0.3', 'true')
    """
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    return str(value).lower() if isinstance(value, bool) else str(value)
