"""Remove the rows that are not data from a text file's or a sheet's table, and combine several such tables."""

from collections.abc import Iterable

from sqlrules.db import build
from sqlrules.db.render import SqlFile, Table, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.sources.files.layout import TOTAL
from sqlrules.sources.source import ITEMS, POSITION, among
from sqlrules.sources.wanted import WantedColumns

SQL = SqlFile("sources/files")


def drop_strays(session: Session, cells: Table, wanted: WantedColumns, where: str) -> None:
    """Delete the remarks, repeated headers and totals that stand between the rows of data, and note each kind."""
    columns, key, item = list(session.columns(cells)), wanted.options.basket, wanted.options.item
    if not key:  # A one-hot or wide row can be data even if each cell repeats its column's name.
        return
    names = [name for name in columns if name not in (POSITION, ITEMS)]
    strays = {"a remark": SQL.expression("is_remark", key=identifier(among(names, key)[0]))}
    if len(columns) > 1 and wanted.options.header is not False:
        strays["a repeat of the header"] = build.all_of(
            snippet('$cell COLLATE "binary" = $name', cell=identifier(name), name=name) for name in names
        )
    if item or ITEMS in columns:
        first = identifier(among(names, item)[0]) if item else snippet("$items[1]", items=identifier(ITEMS))
        is_total = snippet("regexp_full_match($key, $total)", key=identifier(among(names, key)[0]), total=TOTAL)
        strays["a totals row"] = snippet("$first IS NULL AND $is_total", first=first, is_total=is_total)
    for what, condition in strays.items():
        if count := session.value(SQL.statement("delete_strays", cells=cells, is_stray=condition)):
            session.note(f"{where}: left out {what} inside the table ({count:,} in all).")


def combine(session: Session, first: Table, others: Iterable[Table]) -> Table:
    """Append the other tables to the first and return it, matching columns by name and continuing row numbers."""
    for part in others:
        columns = session.columns(part)
        for name in columns:
            session.run(SQL.statement("add_column", cells=first, name=identifier(name)))
        if POSITION in columns:
            session.run(SQL.statement("number_on", part=part, cells=first, position=identifier(POSITION)))
        session.run(SQL.statement("add_rows", cells=first, part=part))
        session.drop(part)
    return first
