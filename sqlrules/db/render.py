"""The one place that makes SQL: a named block of a file in sql/, with a value in each $placeholder.

sqlglot quotes every value, so a Python string can only ever be a text literal. A query that fills a placeholder
becomes a named step of one flat WITH chain. A block's own text is kept: what an analyst reads in sql/ is what runs.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from string import Template
from typing import Self, TypeAlias

from duckdb.sqltypes import DuckDBPyType
from sqlglot import exp
from sqlglot.dialects.duckdb import DuckDB

from sqlrules.errors import SqlRulesError

_DIALECT = DuckDB()
_PACKAGE = Path(__file__).parent.parent
# A wheel holds sql/ inside the package; a checkout holds it beside the package.
_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"

# Indenting must not change a user's text, so its line breaks are held as a character that SQL never has.
_USERS_LINE_BREAK = "\0"
_BLOCK = re.compile(r"^-- name: (\w+)\n((?:--.*\n)*)((?s:.*?));$", re.MULTILINE)
_OWN_STEPS = re.compile(r"WITH (.*?^\))\n(?=SELECT|FROM)", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Sql:
    """SQL text that is safe to run, with the steps of a WITH chain that it reads."""

    code: str
    steps: tuple[str, ...] = ()


@dataclass(frozen=True)
class Query:
    """A named SELECT.

    In a placeholder it becomes a step of the WITH chain, so its name must be unique in the statement.
    """

    name: str
    select: Sql
    comment: str = ""

    def named(self, name: str) -> Self:
        return replace(self, name=name)


@dataclass(frozen=True)
class Table:
    """A table or view, named by catalog, schema and name so that no other object can shadow it."""

    catalog: str
    schema: str
    name: str

    @cached_property
    def quoted(self) -> str:
        return ".".join(map(_quoted_name, (self.catalog, self.schema, self.name)))


Relation: TypeAlias = Table | Query
Value: TypeAlias = Sql | Relation | DuckDBPyType | str | int | float | Sequence["Value"] | None


@dataclass(frozen=True)
class Block:
    """One named piece of SQL from a file in sql/."""

    comment: str
    inputs: str  # These lines of the header say what each placeholder is.
    template: str


class SqlFile:
    """The blocks of `sql/<path>.sql`. Each has a `-- name:` line, a comment and its inputs, and ends with `;`."""

    def __init__(self, path: str) -> None:
        self.path = _FOLDER / f"{path}.sql"

    def query(self, name: str, /, **values: Value) -> Query:
        """Fill in a block that is a SELECT. The steps of its own WITH clause join the statement's chain."""
        block = self.blocks[name]
        select = _fill(block.template, values)
        if own := _OWN_STEPS.match(select.code):
            select = Sql(select.code[own.end() :], (*select.steps, own[1]))
        return Query(name, select, block.comment)

    def expression(self, name: str, /, **values: Value) -> Sql:
        """Fill in a block and return it without its comment, for use inside other SQL."""
        return _fill(self.blocks[name].template, values)

    def statement(self, name: str, /, **values: Value) -> Sql:
        """Fill in a block that runs as it stands, such as a CREATE. Pass any query in it as `whole(query)`."""
        filled = self.expression(name, **values)
        return Sql(self.blocks[name].comment + filled.code, filled.steps)

    @cached_property
    def blocks(self) -> dict[str, Block]:
        found = {}
        for name, header, code in _BLOCK.findall(self.path.read_text(encoding="utf-8")):
            comment, indent, inputs = header.partition("--   $")
            found[name] = Block(comment, indent + inputs, code)
        return found


def snippet(template: str, /, **values: Value) -> Sql:
    """Fill in a template that is too short to deserve a block, such as `len($ids)`."""
    return _fill(template, values)


def identifier(name: str) -> Sql:
    return verbatim(_quoted_name(name))


def verbatim(code: str) -> Sql:
    """Mark text as safe SQL. It must have been quoted by sqlglot, or parsed whole by DuckDB (see `user_sql`)."""
    if "\0" in code:
        raise SqlRulesError(f"{code!r} holds a NUL character, which no DuckDB name or statement can.")
    try:
        code.encode()
    except UnicodeEncodeError as error:
        raise SqlRulesError(f"{code!r} is not valid Unicode text.") from error
    return Sql(code.replace("\n", _USERS_LINE_BREAK))


def script(statements: Iterable[Sql]) -> Sql:
    return _join(";\n", map(whole, statements))


def whole(statement: Query | Sql) -> Sql:
    """Return a statement with its WITH chain written out above it."""
    comment, body = (statement.comment, statement.select) if isinstance(statement, Query) else ("", statement)
    chain = "WITH " + ",\n".join(body.steps) + "\n" if body.steps else ""
    return Sql(chain + comment + body.code)


def text(statement: Query | Sql) -> str:
    """Return the final text of a statement, as it is sent to DuckDB."""
    return whole(statement).code.replace(_USERS_LINE_BREAK, "\n")


def generate(node: exp.Expr) -> str:
    return _DIALECT.generate(node, copy=False)


def to_sql(value: Value) -> Sql:
    """Return the SQL that stands for a value in a placeholder. A sequence gives its members, with commas between."""
    match value:
        case Sql():
            return value
        case Query():
            step = f"{value.name} AS (\n    {_indented(value.comment + value.select.code, '    ')}\n)"
            return Sql(value.name, (*value.select.steps, step))
        case Table():
            return verbatim(value.quoted)
        case DuckDBPyType():
            return verbatim(str(value))
        case None:
            return Sql("NULL")
        case bool() | int():
            return Sql(str(value).lower())
        case float():
            return Sql(f"'{float(value)!r}'::DOUBLE")  # A bare 0.07 would be a DECIMAL.
        case str():
            pieces = [_quoted_text(piece) for piece in value.split("\0")]
            return verbatim(pieces[0] if len(pieces) == 1 else f"({' || chr(0) || '.join(pieces)})")
        case _:
            return _join(", ", value)


@lru_cache(maxsize=1024)
def placeholders(template: str) -> tuple[str, ...]:
    return tuple(Template(template).get_identifiers())


def steps_of(parts: Iterable[Sql]) -> tuple[str, ...]:
    """Return the WITH steps that the parts read, without repeats. Each step follows the steps that it reads."""
    return tuple(dict.fromkeys(step for part in parts for step in part.steps))


def _join(separator: str, values: Iterable[Value]) -> Sql:
    parts = [to_sql(value) for value in values]
    return Sql(separator.join(part.code for part in parts), steps_of(parts))


@lru_cache(maxsize=1024)
def _quoted_name(name: str) -> str:
    return generate(exp.to_identifier(name, quoted=True))


@lru_cache(maxsize=256)  # Every run writes the same comments.
def _quoted_text(value: str) -> str:
    return generate(exp.Literal.string(value))


def _fill(template: str, values: Mapping[str, Value]) -> Sql:
    used = {name: to_sql(values[name]) for name in placeholders(template)}
    codes = {name: part.code for name, part in used.items()}
    lines = [
        _indented(Template(line).substitute(codes), margin=line.removesuffix(line.lstrip())) if "$" in line else line
        for line in template.split("\n")
    ]
    return Sql("\n".join(lines), steps_of(used.values()))


def _indented(code: str, margin: str) -> str:
    return code.replace("\n", "\n" + margin)
