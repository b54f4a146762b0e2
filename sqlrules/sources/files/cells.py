"""A file's table as a scratch table of trimmed text."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from sqlrules.db.render import Sql, Table, all_of, identifier, joined, snippet, sql
from sqlrules.db.session import Session
from sqlrules.sources.files.layout import TOTAL, TableLayout
from sqlrules.sources.files.paths import literal, scratch_file
from sqlrules.sources.source import POSITION, among


@dataclass(frozen=True)
class CsvFile:
    """A regular file of UTF-8, and the fields to take from it."""

    path: Path
    delimiter: str
    width: int
    places: list[int]
    header: bool = False
    bare: bool = False  # whether it is known to hold nothing that needs trimming

    @property
    def query(self) -> Sql:
        return sql(
            "sources/files/csv",
            file=literal(self.path),
            delimiter=self.delimiter,
            header=self.header,
            columns=[snippet("$name: 'VARCHAR'", name=field(place)) for place in range(self.width)],
            fields=[field(place) for place in self.places],
        )


@dataclass(frozen=True)
class Cells:
    table: Table
    rows: int
    names: list[str]
    point_is_decimal: bool  # whether 1.234 is surely no thousand


def field(place: int) -> Sql:
    return identifier(f"field_{place}")


def trimmed(cell: Sql) -> Sql:
    return sql("sources/files/trimmed", cell=snippet('($cell COLLATE "binary")', cell=cell))


def write_tidy(session: Session, rows: Iterable[Iterable[object]], width: int) -> CsvFile:
    path = scratch_file(session)
    with path.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(rows)
    return CsvFile(path, ",", width, list(range(width)))


def load(session: Session, reading: CsvFile, layout: TableLayout, point_is_decimal: bool) -> Cells:
    session.report("Reading the file")
    columns = [
        snippet("$cell AS $name", cell=field(place) if reading.bare else trimmed(field(place)), name=identifier(name))
        for name, place in zip(layout.used, reading.places, strict=True)
    ]
    query = snippet("SELECT $columns FROM ($cells)", columns=columns, cells=reading.query)
    if not layout.wanted.options.basket:
        query = sql("sources/numbered", source=snippet("($query)", query=query), position=identifier(POSITION))
    table = session.table("cells", query)
    for what, condition in _strays(layout).items():
        if count := session.value(snippet("DELETE FROM $table WHERE $condition", table=table, condition=condition)):
            session.note(f"{layout.where}: left out {what} inside the table ({count:,} in all).")
    return Cells(table, table.rows, list(layout.used), point_is_decimal)


def combine(session: Session, parts: list[Cells]) -> Cells:
    """Several files as one. Their rows are numbered through."""
    if len(parts) == 1:
        return parts[0]
    queries, rows = [], 0
    numbered = POSITION in session.columns(snippet("FROM $table", table=parts[0].table))
    for part in parts:
        shift = snippet("REPLACE ($name + $rows AS $name)" if numbered else "", name=identifier(POSITION), rows=rows)
        queries.append(snippet("SELECT * $shift FROM $table", shift=shift, table=part.table))
        rows += part.rows
    while len(queries) > 1:  # in pairs, as DuckDB limits the depth of a query
        queries = [
            snippet("($both)", both=joined("UNION ALL BY NAME", queries[at : at + 2]))
            for at in range(0, len(queries), 2)
        ]
    table = session.table("cells", snippet("FROM $files", files=queries[0]))
    session.drop(*(part.table for part in parts))
    names = [name for name in session.columns(table) if name != POSITION]
    return replace(
        parts[0], table=table, rows=rows, names=names, point_is_decimal=all(p.point_is_decimal for p in parts)
    )


def _strays(layout: TableLayout) -> dict[str, Sql]:
    """Conditions for rows that a report, or joining several exports, puts between the data."""
    options, strays = layout.wanted.options, {}
    # In a one-hot or wide file, a row can be data though each cell repeats its column's name.
    if len(layout.used) > 1 and options.basket:
        strays["a repeat of the header"] = all_of(
            snippet('$cell COLLATE "binary" = $name', cell=identifier(name), name=name) for name in layout.used
        )
    if options.basket and options.item:
        (item,), key = among(layout.used, [options.item]), among(layout.used, options.basket)[0]
        strays["a totals row"] = snippet(
            "$item IS NULL AND regexp_full_match($key, $total)", item=identifier(item), key=identifier(key), total=TOTAL
        )
    return strays
