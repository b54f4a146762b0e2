"""Text that holds a whole basket: a cell with `split`, or a line in a file of baskets."""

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
    return SQL.expression("trimmed", cell=snippet('($cell COLLATE "binary")', cell=cell))


def items(text: Sql, separator: str) -> Sql:
    """The items of a list, which may stand in quotes or brackets."""
    bare = SQL.expression("unbracketed", text=SQL.expression("unquoted", text=snippet("trim($text)", text=text)))
    return cells(bare, separator, SQL.expression("is_null_in_list", cell=_CELL, list=text))


def cells(text: Sql, separator: str, is_blank: Sql | bool = False) -> Sql:
    """The list of a text's cells, with NULL for a blank one."""
    steps = {"unquoted": SQL.expression("unquoted", text=_CELL), "trimmed": trimmed(_CELL)}
    return SQL.expression(
        "pieces", text=text, separator=separator, pattern=re.escape(separator), is_blank=is_blank, **steps
    )


def refuse_whole_baskets(session: Session, item_counts: Table, has_no_pairs: bool) -> None:
    """For baskets that nearly all have one item. If some have more, there may be rules, and so it is only a note."""
    advice, is_sure = advise_split([item for (item,) in session.run(SQL.query("some_items", item_counts=item_counts))])
    if is_sure and has_no_pairs:
        raise SqlRulesError(f"{advice} If not, name the column that its rows share as basket.")
    if advice:
        session.note(advice)


def advise_split(lone_items: list[str]) -> tuple[str | None, bool]:
    """Items that are made of the same few parts are baskets themselves. Also says whether that is sure."""
    found = []
    for mark in " " if any("' '" in item for item in lone_items) else _SEPARATORS + _ALSO_IN_NAMES:  # NumPy's lists
        parts = Counter(part for item in lone_items for part in {each.strip(" []{}'\"") for each in item.split(mark)})
        lists = [item for item in lone_items if mark in item]
        if lists and any(part and count > 1 for part, count in parts.items()):
            advice = (
                f"Baskets have one item, such as {lists[0]!r:.60}. If that is a list, use split={mark!r} (--split)."
            )
            found.append((advice, mark in _SEPARATORS and 4 * len(lists) >= len(lone_items)))
    return max(found, key=lambda each: each[1], default=(None, False))
