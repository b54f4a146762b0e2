"""Find the files that a query or a view reads, so that later calls read the same files and never overwrite them."""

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
    """A name in a query or a view that may be the path of a file."""

    written: str  # This is the path or pattern as the SQL gives it.
    span: tuple[int, int] | None  # These are the name's start and end in the source's own text, if known.

    @property
    def absolute(self) -> str:
        """Return the absolute path. It is not normalised, so that `as_mined` can match its end to the written name."""
        return os.path.join(os.getcwd(), os.path.expanduser(self.written))


def files_read(session: Session, source: str) -> list[FileName]:
    """Return the possible file names in a query or a named view, and in all the views that it reads."""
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
    """Return the absolute paths and patterns of the existing files that a query or a view reads."""
    return tuple(dict.fromkeys(name.absolute for name in files_read(session, source) if expand(name.absolute)))


def expand(path_or_pattern: str) -> list[str]:
    """Return the path itself if it exists, and otherwise the paths that match it as a pattern."""
    return [path_or_pattern] if os.path.exists(path_or_pattern) else glob.glob(path_or_pattern, recursive=True)


def as_mined(session: Session, source: str, mined_files: Sequence[str]) -> str:
    """Rewrite a query's relative paths to lead to the files that were mined, whatever the current folder is.

    Raise an error if such a path cannot be rewritten, as when it stands inside a view.
    """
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
    """Yield each name that the SQL reads as a table or passes to a table function, since any of them may be a file."""
    try:
        tree = sqlglot.parse_one(code, read="duckdb")
    except sqlglot.errors.SqlglotError:  # Only DuckDB knows this syntax, so any token may name a file.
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
    """Yield the file names in the first argument of a table function, evaluating it if it is an expression."""
    argument = next(reader.iter_expressions(), None)
    for each in argument.expressions if isinstance(argument, exp.Array) else filter(None, [argument]):
        if each.is_string:
            yield FileName(each.name, _span(each, each))
            continue
        computed = Query("file_name", snippet("SELECT $name", name=verbatim(each.sql("duckdb"))))
        try:
            (kind,) = map(str, session.columns(computed).values())
        except duckdb.Error:  # The argument reads a column, so it is not a file name.
            continue
        if kind in ("VARCHAR", "VARCHAR[]"):
            value = session.value(computed)
            yield from (FileName(name, None) for name in (value if isinstance(value, list) else [value]) if name)


def _span(first: exp.Expr, last: exp.Expr) -> tuple[int, int] | None:
    return (first.meta["start"], last.meta["end"] + 1) if "start" in first.meta and "end" in last.meta else None
