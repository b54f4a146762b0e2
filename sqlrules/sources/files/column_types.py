"""Give types to the text columns of a CSV file, a workbook or JSON.

A reading is one way to parse text, such as a date with the day first. A column's reading is chosen from all of its
values rather than a sample, so that no value is silently misread.
"""

from dataclasses import dataclass

from duckdb.sqltypes import VARCHAR, DuckDBPyType

from sqlrules.db import build, user_sql
from sqlrules.db.render import Relation, Sql, SqlFile, Table, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.options.source import SourceOptions
from sqlrules.sources.source import AS_TEXT, Source, among
from sqlrules.sources.wanted import WantedColumns

SQL = SqlFile("sources/column_types")

# This maps columns of the query `readings` to the kind of value that each parses. Two readings of one kind that fit
# equally well must agree.
_READINGS = {"point": "number", "comma": "number", "dmy": "date", "mdy": "date", "clock": "time", "flag": "flag"}
_RULED_OUT = {".": "comma", ",": "point", "dmy": "mdy", "mdy": "dmy", None: None}
_ASK = {
    "number": "Its mark may stand before decimals or thousands. Name the decimal mark: decimal='.' or ',' (--decimal).",
    "date": "The day or the month may come first. Say which: date_order='dmy' or 'mdy' (--date-order).",
}

# 007, 1E5 and more digits than a BIGINT holds are codes, which a number would not keep.
_WHOLE = r"0|[1-9]\d{0,17}|[1-9]\d{0,2}([, '\x{2019}]\d{3}){1,5}"
_NUMBER = rf"[-+]?(({_WHOLE})(\.\d+)?|\.\d+|\d\.\d+[eE][-+]?\d\d?|\d[eE][-+]\d\d?)"
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")
_NAMED = ("%d/%b/%y", "%d/%b/%Y", "%d %b %y", "%d %b %Y", "%b %d %Y")
_DAYS = {
    "day_first": ("%d/%m/%y", "%d/%m/%Y"),
    "month_first": ("%m/%d/%y", "%m/%d/%Y"),
    "month_names": (*_NAMED, *(day.replace("%b", "%B") for day in _NAMED)),
}
_FORMATS = {name: build.array(day + clock for day in days for clock in _CLOCKS) for name, days in _DAYS.items()}


class Unreadable(SqlRulesError):
    """A column does not hold the kind of value that it should."""


@dataclass(frozen=True)
class _Survey:
    """The reading that fits most of a column's distinct values, with examples of the values that cause doubt."""

    readings: Table
    reading: str
    kind: str  # The kind is "number", "date", "day" (a date written as a number), "time" or "flag".
    type: str | None  # The SQL type is None if the reading fits no value.
    fits_most: bool
    stray: str | None  # This is a value that the reading does not fit.
    ambiguous: str | None  # This is a value that an equally good reading takes for something else.
    missing: str | None  # This is a mark for a missing value, such as n/a, that the column holds.


def with_types(session: Session, cells: Table, wanted: WantedColumns, description: str, has_point: bool) -> Source:
    """Return a table of text as a `Source`, with types for the columns that are computed with or give segments.

    `has_point` says that the file surely uses a decimal point, so that 1.234 cannot mean 1234.
    """
    options = wanted.options
    names = [name for name, kind in session.columns(cells).items() if kind == VARCHAR]
    keys, computed, segment = among(names, wanted.keys), wanted.computed(names), among(names, [options.segment])
    items = wanted.item_columns(names) if options.shape == "wide" else []
    items += among(names, options.attributes)
    typed, texts, doubts = [], [], {}
    for name in among(names, [*computed, *(each for each in segment + items if each not in keys)]):
        cell = snippet("cells.$name", name=identifier(name))
        is_day = bool(among([name], user_sql.compared_with_dates(wanted.code([name]))))
        if name in keys:
            # As text, 31/01/2024 would compare wrongly. So SQL sees a key's dates, and the key keeps its text.
            first = _survey(
                session, SQL.query("first_values", cells=cells, column=cell), name, options, is_day, has_point
            )
            if not (among([name], options.basket) and first.fits_most and first.kind not in ("number", "flag")):
                doubts[name] = f"The column {name!r} names a basket or an item, so it is text. Cast it: ::BIGINT."
                continue
        survey = _survey(session, cells, name, options, is_day, has_point)
        if name in keys or name in items:
            texts.append(build.aliased(cell if name in keys else _as_item(session, survey, cell), AS_TEXT + name))
        if survey.stray and survey.type and survey.kind != "flag":
            doubts[name] = (
                f"The column {name!r} holds {survey.stray!r}, which is no {survey.kind} like its other values. Mend it."
            )
        if name in computed:
            _check(session, name, survey, doubts.get(name))
        # In a segment column, a mark such as `n/a` is a value of its own, so the column stays text.
        is_plain = survey.type and not survey.ambiguous and not survey.missing
        if not survey.stray and (name in computed or (name in segment and is_plain)):
            value = _looked_up(session, survey.readings, survey.reading, cell, survey.type) if survey.type else None
            typed.append(build.aliased(value, name))  # A NULL without a type compares with anything.
    if typed or texts:
        star = snippet("* REPLACE ($typed)" if typed else "*", typed=typed)
        cells = session.view(SQL.query("typed", cells=cells, columns=[star, *texts]))
    return Source(cells, session.columns(cells), description, repeatable=not (typed or texts), doubts=doubts)


def read_as(session: Session, texts: Relation, cell: Sql, kind: str, options: SourceOptions) -> Sql:
    """Return SQL that reads a text as a "number", a "date" or a "time", or gives NULL where it is none.

    `texts` has all the values in its column `cell`. Raise `Unreadable` unless most of them are of that kind.
    """
    survey = _survey(session, texts, "cell", options, is_day=kind == "date", has_point=False)
    if not (survey.type and survey.fits_most and survey.kind.replace("day", "date") == kind):
        raise Unreadable(
            f"Most of its values are no {kind}" + (f", such as {survey.stray!r}." if survey.stray else ".")
        )
    if survey.ambiguous and kind == "date":  # Either reading of a number has the same sign, which is all that counts.
        raise Unreadable(f"It holds {survey.ambiguous!r}, and no other value shows how to read it. {_ASK[kind]}")
    return _looked_up(session, survey.readings, survey.reading, cell, survey.type)


def _survey(
    session: Session, cells: Relation, name: str, options: SourceOptions, is_day: bool, has_point: bool
) -> _Survey:
    """Try every allowed reading on a column's distinct values, and report on the one that fits most of them.

    With `is_day`, a number such as 45357 or 20240306 may be a date.
    """
    readings = session.table(SQL.query("readings", cells=cells, column=identifier(name), number=_NUMBER, **_FORMATS))
    ruled_out = [_RULED_OUT[options.decimal], _RULED_OUT[options.date_order]]
    kinds = ({"day_number": "day"} if is_day else {}) | _READINGS
    allowed = [each for each in kinds if each not in ruled_out]
    counts = [snippet("count($reading)", reading=identifier(each)) for each in allowed]
    fits = dict(zip(allowed, session.row(build.select("fits", readings, counts)), strict=True))
    best = max(fits, key=fits.__getitem__)
    *_, rival = (each for each in fits if (kinds[each], fits[each]) == (kinds[best], fits[best]))
    one, other, has_point = identifier(best), identifier(rival), has_point and best == "point"
    verdict = session.row(SQL.query("verdict", readings=readings, best=one, rival=other, has_point=has_point))
    return _Survey(readings, best, kinds[best], *verdict)


def _check(session: Session, name: str, survey: _Survey, doubt: str | None) -> None:
    """Refuse a column that SQL computes with if its values are ambiguous, or are dates with a stray value.

    Add a note if marks are read as NULL, or numbers as dates.
    """
    # Numbers that stay text fail to compare with a number. Dates would compare, wrongly, with a date in quotes.
    if doubt and survey.kind in ("date", "day") and survey.fits_most:
        raise SqlRulesError(doubt)
    if survey.stray:
        return
    if survey.ambiguous:
        found = f"The column {name!r} holds {survey.ambiguous!r}, and no other value shows how to read it."
        raise SqlRulesError(f"{found} {_ASK[survey.kind]}")
    if survey.missing:
        session.note(f"In the column {name!r}, marks such as {survey.missing!r} were read as NULL.")
    if survey.type and survey.kind == "day":
        session.note(f"The numbers in the column {name!r} were read as dates: 45357 or 20240306 is 2024-03-06.")


def _as_item(session: Session, survey: _Survey, cell: Sql) -> Sql:
    """Return SQL that spells a wide file's cell as a frame would, so that 1.50 and 1.5 are one item.

    Each value is read by itself. The rest of its column decides only if the value has two readings.
    """
    query = SQL.query("item_spellings", readings=survey.readings, best=None if survey.ambiguous else survey.reading)
    return _looked_up(session, session.table(query), "item", cell, "VARCHAR")


def _looked_up(session: Session, readings: Table, reading: str, cell: Sql, kind: str) -> Sql:
    """Return SQL for a cell's typed value: a plain cast if that is always right, or else a lookup in `readings`."""
    column, target = identifier(reading), DuckDBPyType(kind)
    if session.value(SQL.query("cast_suffices", readings=readings, reading=column, type=target)):
        return snippet("TRY_CAST($cell AS $type)", cell=cell, type=target)
    return SQL.expression("looked_up", readings=readings, reading=column, cell=cell, type=target)
