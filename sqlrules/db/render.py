"""The one place that makes SQL: a template from sql/, with a sqlglot node in each $placeholder.

Every value becomes a node, and sqlglot quotes it, so a Python string can only ever be a text literal.
The template's own text is kept as written: what an analyst reads in sql/ is what runs.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from string import Template
from typing import TypeAlias

from duckdb.sqltypes import DuckDBPyType
from sqlglot import exp
from sqlglot.dialects.duckdb import DuckDB

from sqlrules.errors import SqlRulesError

Sql: TypeAlias = exp.Expr

_DIALECT = DuckDB()
_PACKAGE = Path(__file__).parent.parent
# A wheel holds sql/ inside the package; a checkout holds it beside the package.
_TEMPLATES = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


@dataclass(frozen=True)
class Table:
    """A table or view by all three parts of its name, the only form that nothing can shadow."""

    catalog: str
    schema: str
    name: str

    @cached_property
    def quoted(self) -> str:
        return text(exp.table_(self.name, self.schema, self.catalog, quoted=True))


Value: TypeAlias = Sql | Table | DuckDBPyType | str | int | float | Sequence["Value"] | None


def sql(template: str, /, **values: Value) -> Sql:
    """Fill the template `sql/<template>.sql`. The outcome can itself fill a placeholder."""
    return _fill(_load(template), values)


def snippet(template: str, /, **values: Value) -> Sql:
    """Fill a template that is too short to deserve a file, such as `DROP TABLE $table`."""
    return _fill(Template(template), values)


@lru_cache(maxsize=1024)
def identifier(name: str) -> Sql:
    if "\0" in _encodable(name):
        raise SqlRulesError(f"The name {name!r} holds a NUL character, which no DuckDB name can.")
    return verbatim(text(exp.to_identifier(name, quoted=True)))


def array(values: Iterable[Value]) -> Sql:
    return snippet("[$values]", values=list(values))


def joined(separator: str, parts: Iterable[Value]) -> Sql:
    """Parts with a fixed separator between them, such as `UNION ALL`."""
    return verbatim(f"\n{separator} ".join(map(text, parts)))


def all_of(conditions: Iterable[Sql]) -> Sql:
    parts = [snippet("($condition)", condition=condition) for condition in conditions]
    return joined("AND", parts) if parts else exp.true()


def verbatim(code: str) -> Sql:
    """SQL that is already safe: rendered here, or parsed whole by DuckDB (see `user_sql`)."""
    return exp.Var(this=code)


def text(value: Value) -> str:
    """The SQL for a value. A sequence gives its members, with commas between."""
    match value:
        case exp.Var():
            return str(value.this)
        case exp.Expr():
            return _DIALECT.generate(value, copy=False)
        case Table():
            return value.quoted
        case DuckDBPyType():
            return str(value)
        case None:
            return text(exp.null())
        case bool():
            return text(exp.Boolean(this=value))
        case int():
            return text(exp.Literal.number(value))
        case float():
            # A bare 0.07 would be a DECIMAL.
            return f"{text(repr(float(value)))}::DOUBLE"
        case str():
            pieces = [text(exp.Literal.string(piece)) for piece in _encodable(value).split("\0")]
            return pieces[0] if len(pieces) == 1 else f"({' || chr(0) || '.join(pieces)})"
        case _:
            return ", ".join(map(text, value))


def _encodable(value: str) -> str:
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise SqlRulesError(f"{value!r} is not valid Unicode text.") from error
    return value


def _fill(template: Template, values: dict[str, Value]) -> Sql:
    return verbatim(template.substitute({name: text(value) for name, value in values.items()}))


@cache
def _load(template: str) -> Template:
    return Template((_TEMPLATES / f"{template}.sql").read_text(encoding="utf-8").rstrip())
