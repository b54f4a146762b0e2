"""Read a file with `shape="baskets"`, in which each line lists one basket's items and may be of any length."""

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
from sqlrules.sources.files.layout import HEAD_ROWS, filled, find_layout, is_prose_among, note_left_out
from sqlrules.sources.files.paths import literal
from sqlrules.sources.source import ITEMS, POSITION
from sqlrules.sources.wanted import WantedColumns

SQL = SqlFile("sources/files")

_QUOTED = r""""(?:[^"\n]|"")*"|\B'[^'\n]*'\B"""
_BRACKETED = r'"?(\[.*\]|\{.*\}|(c|set|frozenset)?\(.*\))"?'
# A header uses these words for a column of items.
_ITEMS = r"(?i:(item(set)?|basket|product|transaction|purchase|article)s?([ _]?(list|names?|bought|purchased))?)"
_PADDING = ("NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None", "none", "<NA>", "\\N", "?", "-")
_FEWEST_TO_JUDGE = 5


def has_columns(wanted: WantedColumns) -> bool:
    """Return whether a file of baskets is read by columns, because `header` is true or an option names a column."""
    return bool(wanted.options.header or wanted.named)


def load(session: Session, text: TextCopy, wanted: WantedColumns) -> tuple[Table, str]:
    """Load a file of baskets, and return its table and its separator.

    The table holds each basket's line number, its list of items and any columns that options name.
    """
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
        last, headed = len(layout.cells) if wanted.options.columns else None, filled(layout.cells)
        # A column without a name holds items, unless it comes first and so is an index.
        places = range(last) if last else [*range(headed[0]), *headed]
        others = [place + 1 for place in places if place not in of_items]
    else:
        (above, others), named, last = _preamble(session, text.where, head, wanted.options.header), {}, None
        note_left_out(session, text.where, "above the baskets", head[:above])

    body = build.select("body", rows, where=snippet("line > $line", line=numbers[above]))
    no_items = _no_items([row for row in head[above:] if filled(row)])
    _report_oddities(session, text.where, body, no_items)
    columns = {name: snippet("cells[$place]", place=place) for name, place in named.items()}
    columns[ITEMS] = SQL.expression("basket_items", others=build.array(others), last=last, no_items=no_items)
    if any(row[:2] in (["0", "1"], ["", "0"]) for row in head[:above]):  # pandas wrote this header.
        columns[ITEMS] = SQL.expression("whole_numbers", items=columns[ITEMS])
    columns[POSITION] = identifier("line")
    kept = build.select("baskets", body, map(build.aliased, columns.values(), columns), where=snippet("NOT is_blank"))
    table = session.table(kept)
    session.drop(rows)
    return table, separator


def _split_lines(session: Session, text: TextCopy, given: str | None) -> tuple[Table, str]:
    """Return a table of the cells of each line that is not a remark, and the separator between the cells."""
    lines = session.table(SQL.query("text_lines", file=literal(text.path), declared=DECLARED))
    if session.count(broken := SQL.query("broken_items", lines=lines)):
        lines = session.table(SQL.query("joined_lines", lines=lines, broken=broken))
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
        raise SqlRulesError(f"{where}, line {open_quote:,}: {OPEN_QUOTE}")
    if blanks:
        session.note(f"{where}: a blank line is no basket, and is left out ({blanks:,} in all).")
    if mark:
        session.note(f"{where}: {mark!r} only fills or ends a line, and is no item.")


def _marked_off(lines: list[str]) -> int:
    """Count the first lines that are remarks: they start with #, % or @, and no later word starts with their sign."""
    count = next((place for place, line in enumerate(lines) if line.strip()[:1] not in "#%@"), 0)
    signs = {line.strip()[:1] for line in lines[:count]} - {""}
    return count if signs and signs.isdisjoint(re.findall(r"\B[#%@]", "\n".join(lines[count:]))) else 0


def _cells(lines: list[str], separator: str | None, text: TextCopy) -> tuple[Sql, str]:
    """Return the SQL that splits a line into cells, and the separator that it uses.

    If none is given, the commonest mark is taken. A mark before a space counts less, as it may be part of a name.
    """
    lines = [line.strip() for line in (lines[1:] if _stands_apart(lines) else lines) if line.strip()]
    in_brackets = all(re.fullmatch(f"{_BRACKETED}|{_ITEMS}", line) for line in lines)
    marks = [separator] if separator else DELIMITERS
    bare = re.sub(_QUOTED, "x", "\n".join(line.strip('"') if in_brackets else line for line in lines))
    in_quotes = not any(mark in bare for mark in marks) and all(
        re.fullmatch(rf'{_QUOTED}|[^"\']*', line) for line in lines
    )
    sample = "\n".join(lines) if in_quotes else bare
    if found := [mark for mark in marks if mark in sample]:
        separator = max(found, key=lambda mark: sample.count(mark) - 0.75 * sample.count(f"{mark} "))
    elif not separator:
        by_name = {".csv": ",", ".tsv": "\t"}.get(Path(text.where).suffix.lower())
        separator = by_name if by_name and not re.fullmatch(r"[-\d\s]*", sample) else " "
    cut = split.items if in_brackets or (in_quotes and found) else split.cells
    return cut(snippet("text"), separator), separator


def _stands_apart(lines: list[str]) -> bool:
    """Return whether the first line is set off like a title: a blank line follows it, and then two filled lines."""
    return [bool(line.strip()) for line in lines[1:4]] == [False, True, True]


def _preamble(session: Session, where: str, rows: list[list[str]], header: bool | None) -> tuple[int, list[int]]:
    """Return how many of the first rows are a title or a header, and the positions (from 1) that hold no items."""
    for place, row in enumerate(rows):
        words, later = [cell for cell in row if cell], rows[place + 1 :]
        is_new, is_prose = set(words).isdisjoint(chain(*later)), any(" " in word or word.istitle() for word in words)
        if not words or (is_new and is_prose and _stands_apart(["".join(each) for each in rows[place:]])):
            continue
        others = _beside_items(where, row, list(filter(filled, later))) if header is None else None
        if others is not None:
            return place + 1, others
        widths = {len(each) for each in rows[place:] if filled(each)}
        is_padded = len(row) > 1 and widths == {len(row)}
        is_named = len(words) > 1 and widths == {len(words)} and not any(map(str.isdigit, words))
        if header is None and is_new and is_named and sum(map(any, later)) >= _FEWEST_TO_JUDGE - 1:
            session.note(
                f"{where}: the first line looks like a header, but was read as a basket. If it is one, add "
                "header=True; or use basket and item for one item a row, or shape='onehot' or 'wide'."
            )
        elif header is None and is_new and len(words) == 1 and (is_padded or is_prose_among(row, later)):
            session.note(f"{where}: {words[0]!r} was read as a basket. If it is a title, add header=True.")
        return place, []
    return 0, []


def _beside_items(where: str, row: list[str], later: list[list[str]]) -> list[int] | None:
    """Return the positions (from 1) before a header's item columns, or None if the row is not a header.

    Such a position holds an unnamed index or the basket's size.
    """
    row = [re.sub(r"^Unnamed: \d+$", "", cell) for cell in row]
    if not filled(row) or not (slots := _slots(row, later)):
        return None
    first_item, keys = filled(row)[-slots], [row[place] for place in filled(row)[:-slots]]
    is_size = len(keys) == 1 and all(each[0] == str(len(filled(each)) - 1) for each in later)
    if keys and not is_size:
        raise SqlRulesError(
            f"{where} has a header, in which {keys[0]!r} holds no items. If it says which basket a line is, name it "
            f"with basket={keys[0]!r}. If not, or if there are more such, name the item columns with `columns`. "
            "If the line is a basket, add header=False."
        )
    if first_item and all(len(each) == first_item + 1 for each in later):
        raise SqlRulesError(f"{where} holds each basket in one cell. Name item={row[first_item]!r}, and its split.")
    return list(range(1, first_item + 1))


def _slots(row: list[str], later: list[list[str]]) -> int:
    """Count the cells at a row's end that are headings for items: `Item 1, Item 2`, pandas' `0, 1`, or just `Items`."""
    words = [cell for cell in row if cell]
    if row == ["", "0"] or (re.fullmatch(_ITEMS, words[-1]) and set(words).isdisjoint(chain(*later))):
        return words.count(words[-1])
    stem = words[-1].rstrip("0123456789")
    numbered = [word for word in words if word != stem and word.rstrip("0123456789") == stem]
    numbers = [word.removeprefix(stem).lstrip("0") or "0" for word in numbered]
    counts_up = any(numbers == [str(first + place) for place in range(len(numbers))] for first in (0, 1))
    if len(numbers) < 2 or not counts_up or len(row) < max(map(len, later), default=len(row) + 1):
        return 0
    stems = {cell.rstrip("0123456789") for each in later for cell in each[-len(numbers) :] if cell[-1:].isdigit()}
    is_padded = any(len(each) == len(row) and not each[-1] for each in later)
    is_plain = stem not in stems and (not stems or len(later) >= _FEWEST_TO_JUDGE)
    return len(numbers) if is_plain or (words[0] == "0" and is_padded) else 0


def _no_items(rows: list[list[str]]) -> Sql:
    """Return a SQL list of the cells that are not items: SPMF's end marks, or the padding of rows of equal width."""
    if all(row[filled(row)[-1]] in ("-1", "-2") for row in rows) or _are_sequences(rows):
        return build.array(["-1", "-2"])
    return build.array(_PADDING if len(set(map(len, rows))) == 1 else [])


def _are_sequences(rows: list[list[str]]) -> bool:
    """Return whether -1 stands between the item numbers of most lines, as it parts the steps of SPMF's sequences."""
    lines = [" ".join(filter(None, row)) for row in rows if len(filled(row)) > 1]
    are_numbers = all(re.fullmatch(r"\d+( (-1 )?\d+)*( -1)?( -2)?", line) for line in lines)
    return are_numbers and 2 * sum(" -1 " in line for line in lines) > len(lines)
