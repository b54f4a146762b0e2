"""`shape="baskets"` in a file: each row lists one basket's items."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from sqlrules.db.render import SqlFile, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing
from sqlrules.sources.files import cells
from sqlrules.sources.files.layout import HEAD_ROWS, NumberedRow
from sqlrules.sources.source import Source

SQL = SqlFile("sources/files")

_FEWEST_TO_JUDGE = 5


def load(session: Session, files: Iterable[tuple[Path, Iterator[NumberedRow]]], description: str) -> Source:
    tidy = cells.write_tidy(session, _numbered(session, files), 2)
    table = session.table(SQL.query("baskets", fields=tidy.query, trimmed=cells.trimmed(snippet("cell"))))
    if not table.rows:
        raise SqlRulesError(f"{description} is empty.")
    return Source(table, session.columns(table), description, True, of_baskets=True)


def _numbered(session: Session, files: Iterable[tuple[Path, Iterator[NumberedRow]]]) -> Iterator[tuple[int, str]]:
    """A basket's number is its line's, counted on through several files. NUL, which is no text, joins its items."""
    before = 0
    for file, rows in files:
        head = list(islice(rows, HEAD_ROWS))
        above = _preamble([row for _, row in head])
        if texts := [" | ".join(filter(None, row)) for _, row in head[:above] if any(row)]:
            session.note(f"{file}: left out above the baskets: {listing(texts, 3)}.")
        head = head[above:]
        _note_header(session, file, [row for _, row in head if any(row)])
        line = blanks = pending = 0
        for line, row in chain(head, rows):
            if any(map(str.strip, row)):
                blanks, pending = blanks + pending, 0
                yield before + line, "\0".join(row)
            else:
                pending += 1
        if blanks:
            session.note(f"{file}: a blank line is no basket, and is left out ({blanks:,} in all).")
        before += line


def _preamble(rows: list[list[str]]) -> int:
    """How many of the first rows are no baskets: `# remarks`, a title that stands apart, or Item 1, Item 2, ..."""
    rows = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    for place, row in enumerate(rows):
        later = rows[place + 1 :]
        if not row or (row[0].partition(" ")[0] == "#" and any(later)):
            continue
        is_title = len(row) == 1 and " " in row[0] and [bool(each) for each in later[:3]] == [False, True, True]
        numbered = [re.sub(r"\d+$", str(number), row[0]) for number in range(1, len(row) + 1)]
        is_header = row == numbered and row[0][0].isalpha() and 1 < len(row) >= max(map(len, later), default=0)
        if not ((is_title or (is_header and len(later) >= _FEWEST_TO_JUDGE)) and set(row).isdisjoint(chain(*later))):
            return place
    return 0


def _note_header(session: Session, file: Path, rows: list[list[str]]) -> None:
    """Rows of one width under words that never come again are more likely a table."""
    if len(rows) >= _FEWEST_TO_JUDGE and len(rows[0]) > 1 and len({len(row) for row in rows}) == 1:
        first = rows[0]
        if all(cell.strip() and not cell.strip().isdigit() for cell in first) and set(first).isdisjoint(
            chain(*rows[1:])
        ):
            session.note(
                f"{file}: the first line looks like a header, but was read as a basket. If it is one, use "
                "basket and item for one item a row, or shape='onehot' or 'wide'."
            )
