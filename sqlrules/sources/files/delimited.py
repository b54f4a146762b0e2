"""Text files with separators. DuckDB reads one that is regular; any other is tidied in Python, row by row."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.sources.files import cells
from sqlrules.sources.files.decoding import as_utf8, check_utf8
from sqlrules.sources.files.layout import FOOT_ROWS, HEAD_ROWS, NumberedRow, TableLayout, find_header, find_layout
from sqlrules.sources.files.paths import scratch_file
from sqlrules.sources.files.records import records
from sqlrules.sources.files.regularity import verified
from sqlrules.sources.wanted import WantedColumns

_DELIMITERS = ("\t", ";", ",", "|")
_TAIL_BYTES = 1 << 16
_COPY_BYTES = 1 << 22


@dataclass(frozen=True)
class _Text:
    session: Session
    path: Path  # in UTF-8
    where: str

    @cached_property
    def head(self) -> list[str]:
        """The first lines, with their ends."""
        with closing(self.lines()) as lines:
            return list(islice(lines, 5 * HEAD_ROWS))

    @cached_property
    def declared(self) -> str | None:
        """The separator that a first line such as `sep=;` names for Excel."""
        found = re.fullmatch(r'"?sep=([^"\r\n])"?\s*', "".join(self.head[:1]), re.IGNORECASE)
        return found[1] if found else None

    def lines(self) -> Generator[str, None, None]:
        try:
            with self.path.open(encoding="utf-8-sig", newline="") as stream:
                while lines := stream.readlines(_TAIL_BYTES):
                    self.session.check_cancelled()
                    lines[-1] = lines[-1].removesuffix("\x1a")  # how DOS programs end a file
                    yield from lines
        except UnicodeDecodeError:
            check_utf8(self.session, self.path)
            raise

    def rows(self, delimiter: str) -> Iterator[NumberedRow]:
        skipped = 1 if self.declared else 0
        return records(islice(self.lines(), skipped, None), delimiter, self.where, skipped + 1)

    def first_rows(self, delimiter: str) -> list[NumberedRow]:
        """As many as can be read. A fault is reported when the whole file is."""
        rows: list[NumberedRow] = []
        skipped = 1 if self.declared else 0
        with suppress(SqlRulesError):
            rows.extend(islice(records(self.head[skipped:], delimiter, self.where, skipped + 1), HEAD_ROWS))
        return rows


def load(session: Session, file: Path, wanted: WantedColumns) -> cells.Cells:
    text = _Text(session, as_utf8(session, file, wanted.options.encoding), str(file))
    delimiter = wanted.options.delimiter or text.declared or _table_delimiter(text, wanted)
    head = text.first_rows(delimiter) or list(islice(text.rows(delimiter), 1))
    layout = find_layout(session, text.where, head, wanted)
    reading = _read_directly(text, delimiter, layout, head) or cells.write_tidy(
        session, layout.body(session, islice(text.rows(delimiter), layout.header + 1, None)), len(layout.used)
    )
    return cells.load(session, reading, layout, point_is_decimal=delimiter == ",")


def basket_rows(session: Session, file: Path, wanted: WantedColumns) -> Iterator[NumberedRow]:
    text = _Text(session, as_utf8(session, file, wanted.options.encoding), str(file))
    return text.rows(wanted.options.delimiter or text.declared or _basket_delimiter(text, file))


def _table_delimiter(text: _Text, wanted: WantedColumns) -> str:
    """The separator that reveals the named columns, and gives most rows the header's width."""

    def merit(delimiter: str) -> tuple[int, int, int]:
        if not (rows := text.first_rows(delimiter)):
            return 0, 0, 0
        header, named = find_header(rows, wanted)
        width = len(rows[header][1])
        return named, Counter(len(row) for _, row in rows[header:])[width] * (width > 1), width

    return max((mark for mark in _DELIMITERS if any(mark in line for line in text.head)), key=merit, default=",")


def _basket_delimiter(text: _Text, file: Path) -> str:
    """The commonest mark outside quotes. One that a space follows is more likely part of a name."""
    sample = re.sub(r'"[^"]*"', "x", "".join(text.head))
    if marks := [mark for mark in _DELIMITERS if mark in sample]:
        return max(marks, key=lambda mark: sample.count(mark) - 0.75 * sample.count(f"{mark} "))
    by_name = {".csv": ",", ".tsv": "\t"}.get(file.suffix.lower())
    return by_name if by_name and not re.fullmatch(r"[\d\s]*", sample) else " "


def _read_directly(text: _Text, delimiter: str, layout: TableLayout, head: list[NumberedRow]) -> cells.CsvFile | None:
    """How DuckDB can read the rows between header and footer, if it can."""
    if layout.header + 1 >= len(head) or delimiter == " ":
        return None
    size, line = text.path.stat().st_size, head[layout.header + 1][0]
    with text.path.open("rb") as stream:
        bom = 3 if stream.read(3) == BOM_UTF8 else 0
        start = bom + len("".join(text.head[: line - 1]).encode())
        stream.seek(tail_start := max(start, size - _TAIL_BYTES))
        tail = stream.read().splitlines(keepends=True)[tail_start > start :][-FOOT_ROWS:]
    if tail and tail[-1].endswith(b"\x1a"):
        return None
    try:
        last = list(records((each.decode() for each in tail), delimiter, text.where))
    except (SqlRulesError, UnicodeDecodeError):
        last = []  # it starts inside a quoted value, or the file is faulty, which the trial will show
    footer = last[len(last) - layout.footer(last) :]
    end = size - sum(map(len, tail[footer[0][0] - 1 :])) if footer else size
    # DuckDB does not check a header that it skips, and a stray quote in one would swallow the rows.
    plain_header = line == 2 and text.head[0].rstrip("\r\n").replace('"', "") == delimiter.join(layout.cells)
    whole = plain_header and end == size
    path = text.path if whole else _copy_part(text, start, end)
    reading = verified(
        text.session, cells.CsvFile(path, delimiter, len(layout.cells), list(layout.used.values()), whole)
    )
    if reading:
        layout.note_footer(text.session, footer)
    return reading


def _copy_part(text: _Text, start: int, end: int) -> Path:
    copy = scratch_file(text.session)
    with text.path.open("rb") as stream, copy.open("wb") as out:
        stream.seek(start)
        for at in range(start, end, _COPY_BYTES):
            text.session.check_cancelled()
            out.write(stream.read(min(_COPY_BYTES, end - at)))
    return copy
