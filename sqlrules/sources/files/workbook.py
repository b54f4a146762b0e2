"""Workbooks, through python-calamine."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from sqlrules.db.job import interruptibly
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing, require
from sqlrules.sources.files import cells
from sqlrules.sources.files.layout import HEAD_ROWS, NumberedRow, find_header, find_layout
from sqlrules.sources.source import among, find_name, loose_name
from sqlrules.sources.wanted import WantedColumns


def load(session: Session, file: Path, wanted: WantedColumns) -> cells.Cells:
    sheet = _choose_sheet(session, file, wanted)
    layout = find_layout(session, f"{file}, sheet {sheet.name!r}", _head(session, sheet), wanted)
    keys = [layout.used[name] for name in among(layout.used, [*wanted.keys, wanted.options.segment])]
    rows = _unmerged(_rows(session, sheet), sheet, keys) if _has_merges(file) else _rows(session, sheet)
    body = layout.body(session, islice(rows, layout.header + 1, None))
    return cells.load(session, cells.write_tidy(session, body, len(layout.used)), layout, point_is_decimal=True)


def basket_rows(session: Session, file: Path, wanted: WantedColumns) -> Iterator[NumberedRow]:
    return _rows(session, _choose_sheet(session, file, wanted))


def _choose_sheet(session: Session, file: Path, wanted: WantedColumns) -> Any:
    """The sheet that was named, or else the one with the named columns, or else the largest."""
    sheets = interruptibly(session, lambda: _read_sheets(file, wanted.options.sheet))
    if not sheets:
        raise SqlRulesError(
            f"{file} has no data" + (f" on sheet {wanted.options.sheet!r}." if wanted.options.sheet else ".")
        )
    named = {sheet.name: find_header(_head(session, sheet), wanted)[1] for sheet in sheets}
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
    with _explained(file), file.open("rb") as stream, calamine.CalamineWorkbook.from_filelike(stream) as book:
        worksheets = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [each.name for each in worksheets if each.visible == calamine.SheetVisibleEnum.Visible]
        if wanted is not None:
            by_name = find_name(wanted, [each.name for each in worksheets]) if isinstance(wanted, str) else None
            if not (name := by_name or {str(place): name for place, name in enumerate(names, 1)}.get(str(wanted))):
                raise SqlRulesError(
                    f"{file} has no sheet {wanted!r}. Its sheets, counted from 1, are {listing(names)}."
                )
            names = [name]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=_has_merges(file)) for name in names]
        return [sheet for sheet in sheets if sheet.start is not None]


def _has_merges(file: Path) -> bool:
    return file.suffix.lower() != ".ods"


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except SqlRulesError:
        raise
    except BaseException as error:  # a panic in the reader is no Exception; Ctrl-C never reaches this thread
        raise SqlRulesError(
            f"Cannot read {file} as a workbook: {error}. "
            "Unpack it if it is a zip archive, or save it again without a password."
        ) from error


def _head(session: Session, sheet: Any) -> list[NumberedRow]:
    return list(islice(_rows(session, sheet), HEAD_ROWS))


def _rows(session: Session, sheet: Any) -> Iterator[NumberedRow]:
    for number, values in enumerate(sheet.iter_rows(), 1):
        session.check_cancelled()
        row = [value if type(value) is str else _text(value) for value in values]
        yield number, row if any(row) else []


def _unmerged(rows: Iterator[NumberedRow], sheet: Any, places: list[int]) -> Iterator[NumberedRow]:
    """A key that is merged down over its basket's rows is stored in the first of them only."""
    ends = {(top + 1, left - sheet.start[1]): bottom + 1 for (top, left), (bottom, _) in sheet.merged_cell_ranges}
    spans = dict.fromkeys(places, (0, ""))
    for number, row in rows:
        for place in places if ends and row else ():
            if (number, place) in ends:
                spans[place] = ends[number, place], row[place]
            elif number <= spans[place][0]:
                row[place] = spans[place][1]
        yield number, row


def _text(value: object) -> str:
    """A cell as the sheet shows it, where every number is a float of 15 digits.

    >>> _text(1001.0), _text(0.1 + 0.2), _text(True)
    ('1001', '0.3', 'true')
    """
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    return str(value).lower() if isinstance(value, bool) else str(value)
