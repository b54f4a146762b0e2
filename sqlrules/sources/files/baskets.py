"""`shape="baskets"` in a file: each line lists one basket's items, and may be of any length."""

import re
from itertools import chain
from pathlib import Path

from sqlrules.db import build
from sqlrules.db.render import Query, Sql, SqlFile, Table, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.sources import split
from sqlrules.sources.files.decoding import TextCopy
from sqlrules.sources.files.delimited import DECLARED, DELIMITERS, OPEN_QUOTE
from sqlrules.sources.files.layout import HEAD_ROWS, filled, find_layout, note_left_out
from sqlrules.sources.files.paths import literal
from sqlrules.sources.source import ITEMS, POSITION
from sqlrules.sources.wanted import WantedColumns

SQL = SqlFile("sources/files")

_QUOTED = r""""(?:[^"\n]|"")*"|\B'[^'\n]*'\B"""
_PADDING = ("NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>", "\\N", "?")
_FEWEST_TO_JUDGE = 5


def has_columns(wanted: WantedColumns) -> bool:
    return bool(wanted.options.header or wanted.named)


def load(session: Session, text: TextCopy, wanted: WantedColumns) -> tuple[Table, str]:
    """Each basket's line number, its items and any columns that options name; and the separator."""
    rows, separator = _split_lines(session, text, wanted.options.split)
    first_rows = session.run(SQL.query("first_rows", rows=rows, most=HEAD_ROWS))
    numbers, head = [0, *(line for line, _ in first_rows)], [cells for _, cells in first_rows]
    if not any(map(filled, head)):
        raise SqlRulesError(f"{text.where} is empty.")
    if has_columns(wanted):
        layout = find_layout(session, text.where, head if wanted.named else head[:1], wanted)
        above, names = layout.rows_above, list(layout.used)
        named = {name: layout.used[name] + 1 for name in wanted.apart_from_items(names)}
        of_items = {layout.used[name] for name in wanted.item_columns(names)}
        others = [place + 1 for place in range(len(layout.cells)) if place not in of_items]
        last = len(layout.cells) if wanted.options.columns else None
    else:
        (above, others), named, last = _preamble(session, text.where, head, wanted.options.header), {}, None
        note_left_out(session, text.where, "above the baskets", head[:above])

    body = build.select("body", rows, where=snippet("line > $line", line=numbers[above]))
    no_items = _no_items([row for row in head[above:] if filled(row)])
    _report_oddities(session, text.where, body, no_items)
    columns = {name: snippet("cells[$place]", place=place) for name, place in named.items()}
    columns[ITEMS] = SQL.expression("basket_items", others=build.array(others), last=last, no_items=no_items)
    columns[POSITION] = identifier("line")
    kept = build.select("baskets", body, map(build.aliased, columns.values(), columns), where=snippet("NOT is_blank"))
    table = session.table(kept)
    session.drop(rows)
    return table, separator


def _split_lines(session: Session, text: TextCopy, given: str | None) -> tuple[Table, str]:
    """The cells of each line that is no remark, and their separator."""
    lines = session.table(SQL.query("text_lines", file=literal(text.path), declared=DECLARED))
    remarks = [line for (line,) in session.run(SQL.query("remarks", lines=lines))]
    declared = re.fullmatch(DECLARED, "".join(remarks[:1]))
    first_lines = session.run(SQL.query("first_lines", lines=lines, most=HEAD_ROWS))
    sample = [line for _, line in first_lines]
    above = _marked_off(sample)
    remarks = remarks[1 if declared else 0 :] + sample[:above]
    note_left_out(session, text.where, "above or among the baskets", [[remark] for remark in remarks])
    cells, separator = _cells(sample[above:], given or text.delimiter or (declared[1] if declared else None), text)
    first = first_lines[above][0] if above else 1
    rows = session.table(SQL.query("split_lines", lines=lines, cells=cells, first=first))
    session.drop(lines)
    return rows, separator


def _report_oddities(session: Session, where: str, rows: Query, no_items: Sql) -> None:
    open_quote, blanks, mark = session.row(SQL.query("oddities", rows=rows, no_items=no_items))
    if open_quote:
        raise SqlRulesError(f"{where}, line {open_quote:,}: {OPEN_QUOTE} An item cannot hold a line break.")
    if blanks:
        session.note(f"{where}: a blank line is no basket, and is left out ({blanks:,} in all).")
    if mark:
        session.note(f"{where}: {mark!r} only fills or ends a line, and is no item.")


def _marked_off(lines: list[str]) -> int:
    """How many of the first lines start with a sign of remarks that no basket below them holds."""
    count = next((place for place, line in enumerate(lines) if line.strip()[:1] not in "#%@"), 0)
    signs = {line.strip()[:1] for line in lines[:count]} - {""}
    return count if signs and signs.isdisjoint(re.findall(r"\B[#%@]", "\n".join(lines[count:]))) else 0


def _cells(lines: list[str], separator: str | None, text: TextCopy) -> tuple[Sql, str]:
    """A line's cells, and their separator: the commonest mark. One that a space follows may be part of a name."""
    lines = [line.strip() for line in lines if line.strip()]
    marks, bare = [separator] if separator else DELIMITERS, re.sub(_QUOTED, "x", "\n".join(lines))
    in_brackets = all(re.fullmatch(r"\[.*\]|\{.*\}|(c|set|frozenset)?\(.*\)", line) for line in lines)
    in_quotes = not any(mark in bare for mark in marks) and all(
        re.fullmatch(rf'{_QUOTED}|[^"\']*', line) for line in lines
    )
    sample = "\n".join(lines) if in_quotes else bare
    if found := [mark for mark in marks if mark in sample]:
        separator = max(found, key=lambda mark: sample.count(mark) - 0.75 * sample.count(f"{mark} "))
    elif not separator:
        by_name = {".csv": ",", ".tsv": "\t"}.get(Path(text.where).suffix.lower())
        separator = by_name if by_name and not re.fullmatch(r"[-\d\s]*", sample) else " "
    line = split.unwrapped(snippet("text")) if in_brackets or (in_quotes and found) else snippet("text")
    return split.pieces(line, separator), separator


def _preamble(session: Session, where: str, rows: list[list[str]], header: bool | None) -> tuple[int, list[int]]:
    """How many of the first rows are a title that stands apart or a header, and the places of unnamed columns."""
    for place, row in enumerate(rows):
        words, later = [cell for cell in row if cell], rows[place + 1 :]
        is_new = set(words).isdisjoint(chain(*later))
        stands_apart = [bool(filled(each)) for each in later[:3]] == [False, True, True]
        if not words or (is_new and len(words) == 1 and " " in words[0] and stands_apart):
            continue
        if header is None and (slots := _slots(row, [each for each in later if filled(each)])):
            if keys := words[:-slots]:
                raise SqlRulesError(
                    f"{where} has a header, in which {keys[0]!r} holds no items. Name it with basket={keys[0]!r}, and "
                    "if there are other such columns, those of the items with `columns`."
                )
            return place + 1, list(range(1, row.index(words[0]) + 1))
        widths = {len(each) for each in rows[place:] if filled(each)}
        is_named = len(words) > 1 and widths == {len(words)} and not any(map(str.isdigit, words))
        if header is None and is_new and is_named and sum(map(any, later)) >= _FEWEST_TO_JUDGE - 1:
            session.note(
                f"{where}: the first line looks like a header, but was read as a basket. If it is one, add "
                "header=True; or use basket and item for one item a row, or shape='onehot' or 'wide'."
            )
        return place, []
    return 0, []


def _slots(row: list[str], later: list[list[str]]) -> int:
    """How many cells at a row's end name places for items: `Item 1, Item 2`, pandas' `0, 1`, or just `Items`."""
    words = [cell for cell in row if cell]
    if re.fullmatch(r"(?i)(item(set)?|basket|product|transaction)s?", " ".join(words)):
        return int(words[0] not in chain(*later))
    stem = words[-1].rstrip("0123456789")
    numbers = [word.removeprefix(stem) for word in words if word.rstrip("0123456789") == stem]
    counts_up = any(numbers == [str(first + place) for place in range(len(numbers))] for first in (0, 1))
    if len(numbers) < 2 or not counts_up or len(row) < max(map(len, later), default=len(row) + 1):
        return 0
    stems = {cell.rstrip("0123456789") for each in later for cell in each[-len(numbers) :] if cell[-1:].isdigit()}
    is_padded = any(len(each) == len(row) and not each[-1] for each in later)
    is_plain = stem not in stems and (not stems or len(later) >= _FEWEST_TO_JUDGE)
    return len(numbers) if is_plain or (words[0] == "0" and is_padded) else 0


def _no_items(rows: list[list[str]]) -> Sql:
    """SPMF's ends of an itemset and a sequence, or what fills rows to one width."""
    if all(row[filled(row)[-1]] == "-2" for row in rows):
        return build.array(["-1", "-2"])
    return build.array(_PADDING if len(set(map(len, rows))) == 1 else [])
