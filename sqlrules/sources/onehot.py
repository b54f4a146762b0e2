"""Read `shape="onehot"`, in which each item has a column and is in the basket if its cell is true or above zero."""

from sqlrules.db import build, types
from sqlrules.db.render import Sql, SqlFile, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.options.source import SourceOptions
from sqlrules.sources.source import ITEMS, Source, SourceColumn, item_text

SQL = SqlFile("sources/shapes")

_ADVICE = (
    "If it says which basket a row is, name it with basket; otherwise name the item columns with `columns`. "
    "Use shape='wide' if values are items, or shape='lines' if each row has one item."
)
_FEWEST_KEYS = 10


def items(session: Session, source: Source, columns: list[SourceColumn], options: SourceOptions) -> Sql:
    """Return an expression for the list of the items that a row marks as present."""
    if columns and not options.columns and not options.basket:
        _refuse_key(session, source, columns[0])
    if ITEMS in source.columns:
        return identifier(ITEMS)
    if options.present:
        return _named_as_present(columns, options.present)
    texts = [column for column in columns if types.plain(column.type).id == "varchar"]
    others = [column for column in columns if types.plain(column.type).id != "varchar"]
    marks = [build.array(map(_mark, others))] if others else []
    if texts:
        marks.append(_text_marks(session, source, texts))
    names = build.array(column.name for column in others + texts)
    return snippet("list_where($names, list_concat($marks))", names=names, marks=marks)


def _named_as_present(columns: list[SourceColumn], present: tuple[str, ...]) -> Sql:
    """Return a row's items by the user's words. If one is a number, as in 1=yes and 2=no, no other counts."""
    words = [word.strip().lower() for word in present]
    mark = SQL.expression("named_mark", words=build.array(words), counts_numbers=not any(map(str.isdigit, words)))
    return snippet(
        "list_where($names, list_transform($cells, lambda cell: $mark))",
        names=build.array(column.name for column in columns),
        cells=build.array(item_text(column.sql, column.type) for column in columns),
        mark=mark,
    )


def _mark(column: SourceColumn) -> Sql:
    if column.type.id == "boolean":
        return snippet("$cell IS TRUE", cell=column.sql)
    if column.type.id not in types.NUMBERS:
        raise SqlRulesError(
            f"A one-hot column holds true/false or quantities, but {column.name!r} is {column.type}. {_ADVICE}"
        )
    # In DuckDB, NaN is above zero.
    return snippet(
        "($cell > 0 AND NOT isnan($cell)) IS TRUE" if column.type.id in ("float", "double") else "($cell > 0) IS TRUE",
        cell=column.sql,
    )


def _text_marks(session: Session, source: Source, columns: list[SourceColumn]) -> Sql:
    cells = build.array(column.exact for column in columns)
    mark = SQL.expression("text_mark", names=build.array(column.name.lower() for column in columns))
    for place, cell in session.run(SQL.query("bad_mark", source=source.table, cells=cells, mark=mark)):
        raise SqlRulesError(
            f"A one-hot column holds true/false, yes/no or quantities, "
            f"but {columns[place - 1].name!r} holds {cell!r}. "
            f"If the cells say yes in other words, name those with present (--present). {_ADVICE}"
        )
    return snippet("list_transform($cells, lambda cell, place: $mark)", cells=cells, mark=mark)


def _refuse_key(session: Session, source: Source, first: SourceColumn) -> None:
    """Refuse a first column that looks like a key, such as an order number, which would be an item of every basket."""
    if first.type.id in types.INTEGERS | {"varchar"} and session.value(
        SQL.query("looks_like_key", source=source.table, column=first.sql, fewest=_FEWEST_KEYS)
    ):
        raise SqlRulesError(
            f"The column {first.name!r} differs on every row, as a key does and no item would. {_ADVICE}"
        )
