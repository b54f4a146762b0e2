"""Handle columns that are filled only on each basket's first line, like an order's date in a shop's export."""

from collections.abc import Iterator
from dataclasses import replace

from sqlrules.db import types, user_sql
from sqlrules.db.render import Relation, Sql, SqlFile, Table, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.sources.source import among
from sqlrules.sources.wanted import WantedColumns

SQL = SqlFile("sources/first_lines")

# If fewer baskets than this have a value, it may be on their first lines by chance, so no note is given.
_FEWEST_TO_NOTE = 3


def fill_down(session: Session, cells: Table, wanted: WantedColumns) -> None:
    """Copy a value that a file gives only on a basket's first line to the basket's other lines.

    A column that `amount` reads is refused instead, because copying it would count the amount many times.
    """
    for name, key in _fields(session, cells, wanted):
        if among([name], user_sql.names_in([wanted.expressions.get("amount") or "0"]) or ()):
            raise SqlRulesError(f"{name!r} stands on each basket's first line only, so it is no amount of a line.")
        session.run(SQL.statement("fill_down", cells=cells, key=key, column=identifier(name)))
        session.note(f"{name!r} stands on each basket's first line only, and was taken to hold for all its lines.")


def note_unfilled(session: Session, table: Table, wanted: WantedColumns) -> None:
    """Add a note for each column of a table or frame that seems to be filled only on each basket's first line.

    Unlike a file's blanks, these NULLs are not filled in, because they keep their meaning in SQL.
    """
    for name, _ in _fields(session, SQL.query("first_rows", source=table), wanted):
        session.note(
            f"{name!r} seems to stand on each basket's first line only, and was taken as NULL on the others. "
            "If it holds for them too, fill it in first: with any_value() OVER the basket, or groupby().ffill()."
        )


def _fields(session: Session, rows: Relation, wanted: WantedColumns) -> Iterator[tuple[str, Sql]]:
    """Yield each column that most baskets fill only on their first line, with the SQL of the basket key.

    Only the columns that a filter, a grouping or a calculation other than `amount` uses are checked.
    """
    options, choosing = wanted.options, replace(wanted, expressions={**wanted.expressions, "amount": None})
    if not (options.basket and options.item and (options.segment or choosing.code([]))):
        return
    kinds = session.columns(rows)
    parts = [types.exact(identifier(part), kinds[part]) for part in among(kinds, options.basket)]
    key = snippet("row($parts)", parts=parts)
    for name in among(kinds, [*choosing.computed(list(kinds)), options.segment]) if parts else ():
        column = identifier(name)
        if among([name], [*wanted.keys, *user_sql.names_in_windows(options.where)]) or not session.value(
            SQL.query("has_blanks", rows=rows, column=column)
        ):
            continue
        for having, baskets in session.run(SQL.query("on_first_lines", rows=rows, key=key, column=column)):
            if 2 * having > baskets:
                yield name, key
            elif having >= _FEWEST_TO_NOTE:
                session.note(
                    f"{name!r} has a value in only {having:,} of {baskets:,} baskets of several lines, always on the "
                    "first line, and was taken to hold for that line alone. If it holds for the whole basket, fill it "
                    "in first: with any_value() OVER the basket, or groupby().ffill()."
                )
