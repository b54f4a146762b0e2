"""Split text that holds a whole basket into items. The text is a cell read with `split`, or a line of a file."""

import re
from collections import Counter

from sqlrules.db.render import Sql, SqlFile, Table, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError

SQL = SqlFile("sources/text")

_CELL = snippet("sqlrules_cell")
_SEPARATORS = ",;|\t\n\uff0c\u3001"
_ALSO_IN_NAMES = "+/ "


def trimmed(cell: Sql) -> Sql:
    """Return SQL for a cell without its surrounding space, or for NULL if the cell is blank."""
    return SQL.expression("trimmed", cell=snippet('($cell COLLATE "binary")', cell=cell))


def items(text: Sql, separator: str) -> Sql:
    """Return SQL that splits a written list into items, after removing any quotes or brackets around the list."""
    bare = SQL.expression("unbracketed", text=SQL.expression("unquoted", text=snippet("trim($text)", text=text)))
    return cells(bare, separator, SQL.expression("is_null_in_list", cell=_CELL, list=text))


def cells(text: Sql, separator: str, is_blank: Sql | bool = False) -> Sql:
    """Return SQL that splits text at a separator into a list of trimmed cells, with NULL for a blank cell."""
    steps = {"unquoted": SQL.expression("unquoted", text=_CELL), "trimmed": trimmed(_CELL)}
    return SQL.expression(
        "pieces", text=text, separator=separator, pattern=re.escape(separator), is_blank=is_blank, **steps
    )


def refuse_whole_baskets(session: Session, item_counts: Table, has_no_pairs: bool) -> None:
    """Refuse items that are surely unsplit lists. Call this when nearly all baskets have one item.

    If some baskets have more items, there may be rules, so only a note is added. An unsure finding is a note too.
    """
    advice, is_sure = advise_split([item for (item,) in session.run(SQL.query("some_items", item_counts=item_counts))])
    if is_sure and has_no_pairs:
        raise SqlRulesError(f"{advice} If not, name the column that its rows share as basket.")
    if advice:
        session.note(advice)


def advise_split(lone_items: list[str]) -> tuple[str | None, bool]:
    """Return advice to use `split` if the items look like lists, or else None, and whether that finding is sure.

    Items look like lists if splitting them at some separator gives parts that recur.
    """
    found = []
    # NumPy writes a list as ['a' 'b'], with only spaces between the items.
    for mark in " " if any("' '" in item for item in lone_items) else _SEPARATORS + _ALSO_IN_NAMES:
        parts = Counter(part for item in lone_items for part in {each.strip(" []{}'\"") for each in item.split(mark)})
        lists = [item for item in lone_items if mark in item]
        if lists and any(part and count > 1 for part, count in parts.items()):
            advice = (
                f"Baskets have one item, such as {lists[0]!r:.60}. If that is a list, use split={mark!r} (--split)."
            )
            found.append((advice, mark in _SEPARATORS and 4 * len(lists) >= len(lone_items)))
    return max(found, key=lambda each: each[1], default=(None, False))
