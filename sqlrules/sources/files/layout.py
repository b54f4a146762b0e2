"""Find the table among a file's rows: its header below any title, and its end above any totals."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median_low, mode

from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing
from sqlrules.sources.shapes import OTHER_SHAPES
from sqlrules.sources.source import among, loose_name, tidy_name
from sqlrules.sources.wanted import WantedColumns

HEAD_ROWS = 200
TOTAL = r"(?i)(grand |sub-?)?(total[set]?|totaal|sum|summe|suma|gesamt(summe|ergebnis)?)( g[eé]n[eé]ral)? ?:?"
_PROSE = r"\w: \S|\S+ \S+ \S"
_GARBLED = "If these names look garbled, name the file's encoding (--encoding), such as 'gbk', 'cp932' or 'cp1251'."
_NO_HEADER = "If it has no header, add header=False (--no-header), which names the columns 1, 2 and so on."


@dataclass(frozen=True)
class TableLayout:
    """Where a file's table starts, and which of its columns are read. Positions count from 0."""

    rows_above: int  # This counts the header and all the rows before it.
    cells: list[str]  # These are the header's cells as they are written.
    used: dict[str, int]  # This gives the position of each column to read.
    last_needed: int  # A row must reach this position. Columns that are only looked at may be missing.
    keys: list[int]  # These are the positions of the basket key's columns.

    def lacks_fields(self, cells: list[str]) -> bool:
        """Return whether a row ends before the last column that is needed."""
        return len(cells) <= self.last_needed

    def footer(self, rows: list[list[str]]) -> int:
        """Count the last rows that are not data, but totals, remarks or blanks."""
        size, is_wide = 0, len(filled(self.cells)) > 1
        for back, cells in enumerate(reversed(rows), 1):
            ends_table = not filled(cells) or (is_wide and self._is_total(cells))
            if not ends_table and len(filled(cells)) > 1:
                break
            # A lone cell may be a basket without items. Below the table's end, it is a remark whatever it says.
            is_remark = self.lacks_fields(cells) or (is_wide and is_prose_among(cells, rows))
            if (ends_table and is_wide) or (size == back - 1 and (ends_table or is_remark)):
                size = back
        return size

    def _is_total(self, cells: list[str]) -> bool:
        first, *others = filled(cells)
        # If a basket key follows it, a word such as "Total" is the name of a product or a shop.
        is_name = bool(self.keys) and set(self.keys) <= set(others)
        has_words = any(re.search(r"[^\W\d_]{4}", cells[place]) for place in others)
        return bool(re.fullmatch(TOTAL, cells[first].strip())) and not is_name and not has_words


def find_header(rows: list[list[str]], wanted: WantedColumns) -> tuple[int, int]:
    """Return the header's index among the first rows, and how many of the named columns it holds."""
    named, places = set(map(loose_name, wanted.named)), list(map(filled, rows))
    if not any(places) or wanted.options.header is False:
        return 0, 0
    most, reach = max(map(len, places)), median_low(each[-1] for each in places if each)

    def merit(row: int) -> tuple[int, bool]:
        spans = 2 * len(places[row]) > most and places[row][-1] >= reach
        return len(named & set(map(loose_name, rows[row]))), spans

    best = max(range(len(rows)), key=merit)
    return best, merit(best)[0]


def find_layout(session: Session, where: str, rows: list[list[str]], wanted: WantedColumns) -> TableLayout:
    """Find the header and the columns to read in a file's first rows. Refuse a missing or doubled column."""
    options = wanted.options
    if not any(map(filled, rows)):
        raise SqlRulesError(f"{where} is empty.")
    if options.header is False:
        above, cells = 0, [str(place + 1) for place in range(mode(len(row) for row in rows if filled(row)))]
    else:
        above = find_header(rows, wanted)[0] + 1
        cells = rows[above - 1]
    places = {name: place for place, name in enumerate(map(tidy_name, cells)) if name}
    names, advice = list(places), OTHER_SHAPES if options.header is False else f"{_NO_HEADER} {OTHER_SHAPES}"
    if missing := [name for name in wanted.named if not among(names, [name])]:
        advice = f"If it has more, name their delimiter. {advice}" if len(names) == 1 else advice
        if not options.encoding and not "".join(missing).isascii() and not "".join(names).isascii():
            advice = f"{_GARBLED} {advice}"
        raise SqlRulesError(f"{where} has no column {listing(missing)}. Its columns are {listing(names)}. {advice}")
    required, counts = wanted.required(names), Counter(map(loose_name, cells))
    used = [name for name in wanted.used(names) if counts[loose_name(name)] == 1] or required
    if twice := [name for name in required if counts[loose_name(name)] > 1]:
        raise SqlRulesError(f"{where} has more than one column named {listing(twice)}. Rename them. {advice}")
    if options.header is None and _may_be_data(cells, rows[above:], wanted):
        raise SqlRulesError(f"{where}: {shown(cells)!r} may be data. If it is a header, add header=True. {_NO_HEADER}")
    note_left_out(session, where, "above the header", rows[: max(above - 1, 0)])
    if options.shape in ("onehot", "wide") and not options.columns:
        for place in sorted({place for row in rows[above:] for place in filled(row)} - set(places.values())):
            session.note(f"{where}: column {place + 1} has no name, and gives no item.")
    needed = used if wanted.finds("basket") or wanted.finds("item") else required
    keys = [places[name] for name in among(names, options.basket)]
    return TableLayout(above, cells, {name: places[name] for name in used}, max(map(places.__getitem__, needed)), keys)


def note_left_out(session: Session, where: str, place: str, rows: list[list[str]]) -> None:
    """Add a note that quotes the rows that were left out, unless all of them are blank."""
    if texts := [shown(cells) for cells in rows if filled(cells)]:
        session.note(f"{where}: left out {place}: {listing(texts, 3)}.")


def filled(cells: list[str]) -> list[int]:
    """Return the positions of the cells that are not blank."""
    return [place for place, cell in enumerate(cells) if cell.strip()]


def is_prose_among(cells: list[str], rows: list[list[str]]) -> bool:
    """Return whether a row starts with a title or a remark, while no row of several cells starts with such prose."""
    of_data = [row[0] for row in rows if len(filled(row)) > 1]
    return bool(cells and of_data and re.search(_PROSE, cells[0])) and not any(
        re.search(_PROSE, each) for each in of_data
    )


def shown(cells: list[str]) -> str:
    """Return a row as text of at most 80 characters, for a message."""
    text = " | ".join(cell.strip() for cell in cells if cell.strip())
    return text if len(text) <= 80 else text[:77] + "..."


def _may_be_data(header: list[str], rows: list[list[str]], wanted: WantedColumns) -> bool:
    """Return whether the row that was taken for the header may be data.

    It may if the key columns are named by small numbers, or if its cells look like one-hot marks or wide values.
    """
    if keys := [*wanted.options.basket, *wanted.options.item]:
        return all(re.fullmatch(r"[1-9]\d?", key) for key in keys)
    if wanted.options.shape == "onehot":
        return {cell.strip().lower() for cell in header} <= {"0", "1", "true", "false"}
    values = {pair for row in rows if row != header for pair in enumerate(row)}
    return wanted.options.shape == "wide" and 2 * len(values.intersection(enumerate(header))) > len(header)
