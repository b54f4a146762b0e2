"""Types for the columns of a text file or workbook. Every value has a say, and none is changed in silence."""

from dataclasses import dataclass
from functools import cache

from duckdb.sqltypes import BIGINT, BOOLEAN, DATE, DOUBLE, TIME, TIMESTAMP, DuckDBPyType

from sqlrules.db import build
from sqlrules.db.render import Relation, Sql, SqlFile, Table, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.options import SourceOptions
from sqlrules.sources.files.cells import Cells
from sqlrules.sources.source import WRITTEN, Source, among
from sqlrules.sources.wanted import WantedColumns

SQL = SqlFile("sources/column_types")

# The columns of the query `readings`. Where both of a pair fit all values, they must agree.
_NUMBERS = ("point", "comma")
_DATES = ("dmy", "mdy")
_READINGS = (*_NUMBERS, *_DATES, "clock", "flag")

# 007, 1E5 and more digits than a BIGINT holds are codes, which a number would not keep.
_WHOLE = r"0|[1-9]\d{0,17}|[1-9]\d{0,2}([, '\x{2019}]\d{3}){1,5}"
_NUMBER = rf"[-+]?(({_WHOLE})(\.\d+)?|\.\d+|\d\.\d+[eE][-+]?\d\d?|\d[eE][-+]\d\d?)"

_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")
_NAMED_MONTHS = [
    form.replace("%b", month)
    for month in ("%b", "%B")
    for form in ("%d/%b/%y", "%d/%b/%Y", "%d %b %y", "%d %b %Y", "%b %d %Y")
]


@dataclass(frozen=True)
class _Survey:
    """A column's distinct values, in each way of reading them."""

    name: str
    table: Table
    values: int  # without marks for a missing value
    missing: str | None  # one such mark
    fits: dict[str, int]


def with_types(session: Session, cells: Cells, wanted: WantedColumns, description: str) -> Source:
    options, names = wanted.options, cells.names
    keys, computed = among(names, wanted.keys), wanted.computed(names)
    shown = among(names, [options.segment, *(wanted.item_columns(names) if options.shape == "wide" else ())])
    # As text, 31/01/2024 and 9:58 would compare wrongly and in silence. So SQL sees dates, and the key keeps its text.
    dated = [name for name in among(computed, options.basket) if _holds_dates(session, cells.table, name)]
    written = [build.aliased(_cell(name), WRITTEN + name) for name in dated]
    typed, doubts = [], {name: _key_is_text(name) for name in keys if name in computed and name not in dated}
    for name in [name for name in dict.fromkeys([*computed, *shown]) if name not in keys or name in dated]:
        survey = _survey(session, cells.table, name)
        reading, doubt = _choose(session, survey, options, cells.point_is_decimal, matters=name in computed)
        if reading:
            typed.append(build.aliased(_converted(session, survey, reading), name))
        elif doubt:
            doubts[name] = doubt
    table = cells.table
    if typed:
        table = session.view(SQL.query("typed", cells=table, typed=typed, written=written))
    columns = session.columns(table)
    return Source(table, columns, description, repeatable=not typed, doubts=doubts)


def _holds_dates(session: Session, cells: Table, name: str) -> bool:
    """Whether most of a column's first values are dates or times. A survey of every order number would be slow."""
    survey = _survey(session, SQL.query("first_values", cells=cells, column=identifier(name)), name)
    return 2 * max(survey.fits[reading] for reading in (*_DATES, "clock")) > survey.values


def _key_is_text(name: str) -> str:
    return f"The column {name!r} names a basket or an item, so it is text. To use it as a number, cast it: ::BIGINT."


def _survey(session: Session, cells: Relation, name: str) -> _Survey:
    query = SQL.query(
        "readings",
        cells=cells,
        column=identifier(name),
        number=_NUMBER,
        day_first=_formats("%d/%m/%y", "%d/%m/%Y"),
        month_first=_formats("%m/%d/%y", "%m/%d/%Y"),
        month_names=_formats(*_NAMED_MONTHS),
    )
    table = session.table(query)
    counts = [snippet("count($reading)", reading=identifier(reading)) for reading in _READINGS]
    values, missing, *fits = session.row(SQL.query("tally", readings=table, counts=counts))
    return _Survey(name, table, values, missing, dict(zip(_READINGS, fits, strict=True)))


@cache
def _formats(*days: str) -> Sql:
    return build.array(day + clock for day in days for clock in _CLOCKS)


def _choose(
    session: Session, survey: _Survey, options: SourceOptions, point_is_decimal: bool, matters: bool
) -> tuple[str | None, str | None]:
    """The reading that fits every value; or else None, and why not if one nearly does."""
    refused = {".": "comma", ",": "point", "dmy": "mdy", "mdy": "dmy"}
    allowed = [
        each
        for each in _READINGS
        if each not in (refused.get(options.decimal or ""), refused.get(options.date_order or ""))
    ]
    fitting = [reading for reading in allowed if survey.fits[reading] == survey.values]
    if not survey.values and not matters:
        return None, None
    if not fitting:
        best = max(allowed, key=survey.fits.__getitem__)
        if not survey.fits[best] or best == "flag":
            return None, None
        stray = session.value(SQL.query("stray_value", readings=survey.table, reading=identifier(best)))
        kind = "number" if best in _NUMBERS else "date" if best in _DATES else "time"
        doubt = (
            f"The column {survey.name!r} holds {stray!r}, which is no {kind} like its other values. Mend that value."
        )
        # Numbers that stayed text fail to compare with a number. Dates would compare, wrongly, with a date in quotes.
        if matters and best in _DATES and 2 * survey.fits[best] >= survey.values:
            raise SqlRulesError(doubt)
        return None, doubt
    if tuple(fitting) in (_NUMBERS, _DATES):
        one, other = map(identifier, fitting)
        for (text,) in session.run(SQL.query("ambiguous_value", readings=survey.table, one=one, other=other)):
            if fitting[0] == "point" and point_is_decimal and "," not in text:
                break
            if matters:
                raise SqlRulesError(_ambiguity(survey.name, text, fitting[0]))
            return None, None
    if survey.missing is not None and not matters:
        return None, None  # as an item or a segment, such a mark is a value like any other
    if survey.missing is not None:
        session.note(f"In the column {survey.name!r}, marks such as {survey.missing!r} were read as NULL.")
    return (fitting[0] if survey.values else "empty"), None


def _ambiguity(name: str, text: str, reading: str) -> str:
    advice = (
        "Its mark may stand before decimals or thousands. Name the decimal mark: decimal='.' or ',' (--decimal)."
        if reading in _NUMBERS
        else "The day or the month may come first. Say which: date_order='dmy' or 'mdy' (--date-order)."
    )
    return f"The column {name!r} holds {text!r}, and no other value shows how to read it. {advice}"


def _converted(session: Session, survey: _Survey, reading: str) -> Sql:
    if reading == "empty":
        return snippet("NULL")  # of no type, so that it compares with anything
    kind = _type_of(session, survey, reading)
    column, cell = identifier(reading), _cell(survey.name)
    if session.value(SQL.query("cast_suffices", readings=survey.table, reading=column, type=kind)):
        return snippet("TRY_CAST($cell AS $type)", cell=cell, type=kind)
    return SQL.expression("looked_up", readings=survey.table, reading=column, cell=cell, type=kind)


def _type_of(session: Session, survey: _Survey, reading: str) -> DuckDBPyType:
    def holds(test: str) -> bool:
        return bool(session.value(SQL.query(test, readings=survey.table, reading=identifier(reading))))

    if reading in _NUMBERS:
        return BIGINT if holds("all_whole") else DOUBLE
    if reading in _DATES:
        return DATE if holds("all_midnight") else TIMESTAMP
    return TIME if reading == "clock" else BOOLEAN


def _cell(name: str) -> Sql:
    return snippet("cells.$name", name=identifier(name))
