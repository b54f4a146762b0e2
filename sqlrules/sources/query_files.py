"""The files that a query or a view reads: to read the same ones later, and never to write over them."""

import glob
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import duckdb
import sqlglot
from sqlglot import exp

from sqlrules.db import user_sql
from sqlrules.db.catalog import Catalog, fold
from sqlrules.db.render import Query, snippet, text, to_sql, verbatim
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError


@dataclass(frozen=True)
class FileName:
    written: str  # a path or a pattern
    span: tuple[int, int] | None  # where it stands in the source's own text, if it does

    @property
    def absolute(self) -> str:
        """It ends with what was written, by which `as_mined` knows it again."""
        return os.path.join(os.getcwd(), os.path.expanduser(self.written))


def files_read(session: Session, source: str) -> list[FileName]:
    """By a query, or by the view that a name stands for, and by all the views behind either."""
    catalog = Catalog(session)
    if user_sql.is_query(source):
        own = list(_read_by(session, source))
    else:
        own = [FileName(user_sql.name_parts(source)[-1], None)]
    found, unread = [], own
    views = [entry for entry in catalog.entries if entry.is_view]
    while unread:
        name = unread.pop()
        last_part = fold(user_sql.name_parts(name.written)[-1])
        for view in [view for view in views if fold(view.table.name) in (last_part, fold(name.written))]:
            views.remove(view)
            unread += [FileName(each.written, None) for each in _read_by(session, view.definition)]
        if not catalog.candidates(name.written) and "://" not in name.written:
            found.append(name)
    return found


def files_behind(session: Session, source: str) -> tuple[str, ...]:
    """The absolute paths and patterns that a query or view reads."""
    return tuple(dict.fromkeys(name.absolute for name in files_read(session, source) if expand(name.absolute)))


def expand(path_or_pattern: str) -> list[str]:
    return [path_or_pattern] if os.path.exists(path_or_pattern) else glob.glob(path_or_pattern, recursive=True)


def as_mined(session: Session, source: str, mined_files: Sequence[str]) -> str:
    """A source whose relative paths lead to the files that were mined, from whatever folder."""
    names = files_read(session, source) if mined_files else []
    for name in sorted(names, key=lambda name: name.span or (0, 0), reverse=True):
        namesakes = [path for path in mined_files if path.endswith(os.sep + name.written) and expand(path)]
        if os.path.isabs(name.written) or not namesakes or name.absolute in namesakes:
            continue
        mined = min(namesakes, key=len)
        if name.span is None:
            raise SqlRulesError(
                f"The source reads {name.written!r}, which was {mined} when it was mined, and is another file from "
                f"this folder. Run this from {mined.removesuffix(name.written)}, or pass source."
            )
        start, end = name.span
        source = source[:start] + text(to_sql(mined)) + source[end:]
    return source


def _read_by(session: Session, code: str) -> Iterator[FileName]:
    """Whatever stands in a table's place, and so may be a file."""
    try:
        tree = sqlglot.parse_one(code, read="duckdb")
    except sqlglot.errors.SqlglotError:  # syntax that only DuckDB knows, in which any text may be a file
        tokens = sqlglot.tokenize(code, read="duckdb")
        yield from (FileName(token.text, None) for token in tokens if token.text.strip())
        return
    steps = {fold(step.alias) for step in tree.find_all(exp.CTE)}
    for table in tree.find_all(exp.Table):
        if isinstance(table.this, exp.Func):
            yield from _first_argument(session, table.this)
        elif table.name and fold(table.name) not in steps:
            parts = table.parts
            yield FileName(".".join(part.name for part in parts), _span(parts[0], parts[-1]))


def _first_argument(session: Session, reader: exp.Func) -> Iterator[FileName]:
    argument = next(reader.iter_expressions(), None)
    for each in argument.expressions if isinstance(argument, exp.Array) else filter(None, [argument]):
        if each.is_string:
            yield FileName(each.name, _span(each, each))
            continue
        computed = Query("file_name", snippet("SELECT $name", name=verbatim(each.sql("duckdb"))))
        try:
            (kind,) = map(str, session.columns(computed).values())
        except duckdb.Error:  # it reads a column, and so is no file name
            continue
        if kind in ("VARCHAR", "VARCHAR[]"):
            value = session.value(computed)
            yield from (FileName(name, None) for name in (value if isinstance(value, list) else [value]) if name)


def _span(first: exp.Expr, last: exp.Expr) -> tuple[int, int] | None:
    return (first.meta["start"], last.meta["end"] + 1) if "start" in first.meta and "end" in last.meta else None
