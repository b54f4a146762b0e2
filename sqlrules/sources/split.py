"""Text that holds a whole basket: a cell with `split`, or a line in a file of baskets."""

import re
from collections import Counter

from sqlrules.db.render import Sql, SqlFile, Table, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError

SQL = SqlFile("sources/text")


def trimmed(cell: Sql) -> Sql:
    return SQL.expression("trimmed", cell=snippet('($cell COLLATE "binary")', cell=cell))


def unwrapped(text: Sql) -> Sql:
    """A list without the quotes or brackets around it."""
    return SQL.expression("unbracketed", text=SQL.expression("unquoted", text=snippet("trim($text)", text=text)))


def pieces(text: Sql, separator: str) -> Sql:
    """The list of a text's cells, with NULL for a blank one."""
    cell = snippet("sqlrules_cell")
    steps = {"unquoted": SQL.expression("unquoted", text=cell), "trimmed": trimmed(cell)}
    return SQL.expression("pieces", text=text, separator=separator, pattern=re.escape(separator), **steps)


def refuse_whole_baskets(session: Session, item_counts: Table) -> None:
    """For baskets of one item each. If those items are made of the same few parts, they are baskets themselves."""
    items = [item for (item,) in session.run(SQL.query("some_items", item_counts=item_counts))]
    for mark in ",;|\t\n ":
        parts = Counter(
            part for item in items for part in {each.strip(" []{}'\"") for each in item.split(mark)} if part
        )
        lists = [item for item in items if mark in item]
        if 4 * len(lists) >= len(items) and max(parts.values(), default=0) > 1:
            advice = f"Every basket has one item, such as {lists[0]!r:.60}. If that is a list, add split={mark!r}"
            if mark != " ":  # names have spaces too
                raise SqlRulesError(f"{advice} (--split). If not, name the column that its rows share as basket.")
            session.note(f"{advice}.")
