"""A file's table as a scratch table of trimmed text."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sqlrules.db import build
from sqlrules.db.catalog import fold
from sqlrules.db.render import Query, Sql, SqlFile, Table, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.sources.files.layout import TOTAL, TableLayout
from sqlrules.sources.files.paths import literal, scratch_file
from sqlrules.sources.shapes import numbered
from sqlrules.sources.source import POSITION, among

SQL = SqlFile("sources/files")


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
    def query(self) -> Query:
        return SQL.query(
            "csv_fields",
            file=literal(self.path),
            delimiter=self.delimiter,
            header=self.header,
            columns=build.struct({f"field_{place}": "VARCHAR" for place in range(self.width)}),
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
    return SQL.expression("trimmed", cell=snippet('($cell COLLATE "binary")', cell=cell))


def write_tidy(session: Session, rows: Iterable[Iterable[object]], width: int) -> CsvFile:
    path = scratch_file(session)
    with path.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(rows)
    return CsvFile(path, ",", width, list(range(width)))


def load(session: Session, csv_file: CsvFile, layout: TableLayout, point_is_decimal: bool) -> Cells:
    session.report("Reading the file")
    columns = [
        build.aliased(field(place) if csv_file.bare else trimmed(field(place)), name)
        for name, place in zip(layout.used, csv_file.places, strict=True)
    ]
    query = build.select("cells", csv_file.query, columns)
    table = session.table(query if layout.wanted.options.basket else numbered(query))
    for what, condition in _strays(layout).items():
        if count := session.value(SQL.statement("delete_strays", cells=table, is_stray=condition)):
            session.note(f"{layout.where}: left out {what} inside the table ({count:,} in all).")
    return Cells(table, table.rows, list(layout.used), point_is_decimal)


def combine(session: Session, parts: list[Cells]) -> Cells:
    """Several files as one. Their rows are numbered through."""
    if len(parts) == 1:
        return parts[0]
    first_spellings: dict[str, str] = {}
    for name in (name for part in parts for name in part.names):
        first_spellings.setdefault(fold(name), name)
    names = list(first_spellings.values())
    table = session.table(_aligned(session, parts[0], names, rows_before=0))
    rows = parts[0].rows
    for part in parts[1:]:
        session.append(table, _aligned(session, part, names, rows_before=rows))
        rows += part.rows
    session.drop(*(part.table for part in parts))
    return Cells(table, rows, names, all(part.point_is_decimal for part in parts))


def _aligned(session: Session, part: Cells, names: list[str], rows_before: int) -> Query:
    """One file's rows with the columns of all the files."""
    own, lacking = set(map(fold, session.columns(part.table))), snippet("CAST(NULL AS VARCHAR)")
    cells = [identifier(name) if fold(name) in own else lacking for name in names]
    columns = list(map(build.aliased, cells, names))
    if POSITION in own:
        position = snippet("$position + $before", position=identifier(POSITION), before=rows_before)
        columns.append(build.aliased(position, POSITION))
    return build.select("cells", part.table, columns)


def _strays(layout: TableLayout) -> dict[str, Sql]:
    """Conditions for rows that a report, or joining several exports, puts between the data."""
    options, strays = layout.wanted.options, {}
    # In a one-hot or wide file, a row can be data though each cell repeats its column's name.
    if len(layout.used) > 1 and options.basket:
        strays["a repeat of the header"] = build.all_of(
            snippet('$cell COLLATE "binary" = $name', cell=identifier(name), name=name) for name in layout.used
        )
    if options.basket and options.item:
        item, key = among(layout.used, options.item)[0], among(layout.used, options.basket)[0]
        strays["a totals row"] = snippet(
            "$item IS NULL AND regexp_full_match($key, $total)", item=identifier(item), key=identifier(key), total=TOTAL
        )
    return strays
