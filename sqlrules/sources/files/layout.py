"""Finding the table among a file's rows: its header below any title, and its end above any totals."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import median_low
from typing import TypeAlias

from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing
from sqlrules.sources.shapes import OTHER_SHAPES
from sqlrules.sources.source import among, loose_name, tidy_name
from sqlrules.sources.wanted import WantedColumns

NumberedRow: TypeAlias = tuple[int, list[str]]  # the line on which it starts, and its cells

HEAD_ROWS = 200
FOOT_ROWS = 20
TOTAL = r"(?i)(grand |sub-?)?(total[set]?|totaal|sum|summe|suma|gesamt(summe|ergebnis)?)( g[eé]n[eé]ral)? ?:?"


@dataclass(frozen=True)
class TableLayout:
    where: str  # the file, and the sheet, as messages name them
    header: int  # the header's place among the rows
    cells: list[str]  # the header as written
    names: list[str]
    used: dict[str, int]  # the place of each column to read
    wanted: WantedColumns

    def footer(self, rows: list[NumberedRow]) -> int:
        """How many of the last rows are no data: totals, remarks and blanks."""
        size = 0
        for back, (_, cells) in enumerate(reversed(rows), 1):
            filled = _filled(cells)
            ends_table = not filled or self._is_total(cells, filled)
            if not ends_table and len(filled) > 1:
                break
            # A lone cell may be a basket without items. It is a remark if it is below the table's end, or no full row.
            lacks_fields = len(cells) <= max(self.used.values())
            if (ends_table and len(self.names) > 1) or (size == back - 1 and (ends_table or lacks_fields)):
                size = back
        return size

    def note_footer(self, session: Session, rows: list[NumberedRow]) -> None:
        if texts := [_shown(cells) for _, cells in rows if _filled(cells)]:
            session.note(f"{self.where}: left out below the table: {listing(texts, 3)}.")
        elif not self.wanted.options.basket and any(len(cells) > 1 for _, cells in rows):
            session.note(f"{self.where}: the rows of bare separators at the end were not counted as baskets.")

    def body(self, session: Session, rows: Iterable[NumberedRow]) -> Iterator[list[str]]:
        """The cells to read, from each of the rows that follow the header."""
        width, places = len(self.cells), list(self.used.values())
        for line, cells in self._above_footer(session, rows):
            if len(cells) == width or self._fits(session, line, cells):
                yield [cells[place] for place in places]

    def _above_footer(self, session: Session, rows: Iterable[NumberedRow]) -> Iterator[NumberedRow]:
        held: deque[NumberedRow] = deque()
        for row in rows:
            held.append(row)
            if len(held) > FOOT_ROWS:
                yield held.popleft()
        last = list(held)
        end = len(last) - self.footer(last)
        yield from last[:end]
        self.note_footer(session, last[end:])

    def _fits(self, session: Session, line: int, cells: list[str]) -> bool:
        """Whether a row of another width is data. It is an error if its cells may have slipped."""
        if not (filled := _filled(cells)):
            return False
        if filled[-1] >= len(self.cells) or len(cells) <= max(self.used.values()):
            raise SqlRulesError(
                f"{self.where}, line {line:,} has {len(cells)} fields, but the header has {len(self.cells)}: "
                f"{_shown(cells)!r}. Mend the line (a value that holds the separator needs quotes), or name the "
                "delimiter. If each line is a basket, use shape='baskets'."
            )
        if len(cells) < len(self.names):
            session.note(f"{self.where}: some lines end before the last columns, which this run does not use.")
        return True

    def _is_total(self, cells: list[str], filled: list[int]) -> bool:
        if not filled or not re.fullmatch(TOTAL, cells[filled[0]].strip()) or len(self.names) == 1:
            return False
        options = self.wanted.options
        keys = [self.used[name] for name in among(self.used, options.basket)]
        if keys and filled[0] not in keys and set(keys) <= set(filled):
            return False  # a product or a shop by that name
        return not any(re.search(r"[^\W\d_]{4}", cells[place]) for place in filled[1:])


def find_header(rows: list[NumberedRow], wanted: WantedColumns) -> tuple[int, int]:
    """The header's place among the first rows, and how many of the columns that options name it holds."""
    named = set(map(loose_name, wanted.named))
    filled = [_filled(cells) for _, cells in rows]
    if not any(filled):
        return 0, 0
    most, reach = max(map(len, filled)), median_low(places[-1] for places in filled if places)

    def merit(place: int) -> tuple[int, bool]:
        spans = 2 * len(filled[place]) > most and filled[place][-1] >= reach
        return len(named & set(map(loose_name, rows[place][1]))), spans

    best = max(range(len(rows)), key=merit)
    return best, merit(best)[0]


def find_layout(session: Session, where: str, rows: list[NumberedRow], wanted: WantedColumns) -> TableLayout:
    if not any(_filled(cells) for _, cells in rows):
        raise SqlRulesError(f"{where} is empty.")
    header, _ = find_header(rows, wanted)
    cells = rows[header][1]
    places: dict[str, int] = {}
    for place, name in enumerate(map(tidy_name, cells)):
        if name:
            places.setdefault(name, place)
    names = list(places)
    if missing := [name for name in wanted.named if not among(names, [name])]:
        raise SqlRulesError(
            f"{where} has no column {listing(missing)}. Its columns are {listing(names)}. {OTHER_SHAPES}"
        )
    used = wanted.used(names) if wanted.options.item or wanted.across_columns else names
    counts = Counter(map(loose_name, cells))
    if twice := [name for name in used if counts[loose_name(name)] > 1]:
        raise SqlRulesError(f"{where} has more than one column named {listing(twice)}. Rename them. {OTHER_SHAPES}")
    if title := [_shown(cells) for _, cells in rows[:header] if _filled(cells)]:
        session.note(f"{where}: left out above the header: {listing(title, 3)}.")
    if wanted.across_columns and not wanted.options.columns:
        for place in sorted({place for _, row in rows[header:] for place in _filled(row)} - set(places.values())):
            session.note(f"{where}: column {place + 1} has no name, and gives no item.")
    return TableLayout(where, header, cells, names, {name: places[name] for name in used}, wanted)


def _filled(cells: list[str]) -> list[int]:
    return [place for place, cell in enumerate(cells) if cell.strip()]


def _shown(cells: list[str]) -> str:
    text = " | ".join(cell.strip() for cell in cells if cell.strip())
    return text if len(text) <= 80 else text[:77] + "..."
