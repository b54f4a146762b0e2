"""SQL that users write themselves: conditions, expressions, queries and qualified names.

DuckDB's own parser must accept each as exactly one thing of its kind before it enters a statement,
so that no such text can reach outside its place.
"""

import re
from functools import lru_cache

import duckdb
import sqlglot
from duckdb.sqltypes import DuckDBPyType
from sqlglot import exp

from sqlrules.db import types
from sqlrules.db.failures import cause
from sqlrules.db.render import Relation, Sql, Table, identifier, snippet, verbatim
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing

_QUERY_START = re.compile(r"\s*(\(|--|/\*|(select|from|with|values|pivot|unpivot)(?![\w.$-]))", re.IGNORECASE)
_NAME_PART = r'"(?:[^"]|"")+"|[^."]+'
# The value of these nodes depends on the row alone. Any other function could be random().
_PLAIN_NODES = (
    *(exp.Column, exp.Identifier, exp.Literal, exp.Null, exp.Boolean, exp.Paren, exp.Cast, exp.DataType),
    *(exp.And, exp.Or, exp.Not, exp.Neg, exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Predicate),
)


def expression(session: Session, option: str, code: str, relation: Table) -> tuple[Sql, DuckDBPyType]:
    """Check a user's expression on one row of `relation`, and return it with its type. Errors name `option`."""
    try:
        parsed = snippet("($code\n)", code=verbatim(str(duckdb.SQLExpression(code))))
        # A WHERE clause admits no aggregate, window or unnest, each of which would change the rows.
        probe = snippet("SELECT $code FROM $relation WHERE $code IS NULL", code=parsed, relation=relation)
        (kind,) = session.columns(probe).values()
    except (duckdb.Error, TypeError, ValueError) as error:
        raise _invalid(session, option, code, relation, error) from error
    return parsed, kind


def condition(session: Session, option: str, code: str, relation: Table) -> Sql:
    """Check that a user's expression is true or false for each row of `relation`, and return it."""
    parsed, kind = expression(session, option, code, relation)
    if kind.id not in ("boolean", "null", "integer", "bigint", "tinyint", "smallint"):
        raise SqlRulesError(f"{option} must be true or false for each row, but {code} gives {kind}.")
    return parsed


def row_filter(session: Session, option: str, code: str, relation: Table) -> Sql:
    """Check a user's condition that chooses rows, and return it as a clause. With a window, that is QUALIFY."""
    if not names_in_windows(code):
        return snippet("WHERE $condition", condition=condition(session, option, code, relation))
    try:
        clause = snippet("QUALIFY ($code\n)", code=verbatim(str(duckdb.SQLExpression(code))))
        session.columns(snippet("SELECT 1 FROM $relation $clause", relation=relation, clause=clause))
    except (duckdb.Error, TypeError, ValueError) as error:
        raise _invalid(session, option, code, relation, error) from error
    return clause


def names_in_windows(code: str | None) -> list[str]:
    """Return the columns that an expression mentions inside its window functions."""
    tree = _parsed(code) if code else None
    windows = tree.find_all(exp.Window) if tree else ()
    return [column.name for window in windows for column in window.find_all(exp.Column)]


def readable_name(name: str) -> Sql:
    """Return a column's name for SQL that a user will read: in quotes only if it needs them."""
    try:
        is_plain = name.isascii() and name.isidentifier() and str(duckdb.SQLExpression(name)) == name
    except duckdb.Error:  # A reserved word does not parse.
        is_plain = False
    return verbatim(name) if is_plain and isinstance(_parsed(name), exp.Column) else identifier(name)


def is_repeatable(code: str) -> bool:
    """Return whether an expression is sure to give the same value each time that it is run on a row."""
    tree = _parsed(code)
    return tree is not None and all(isinstance(node, _PLAIN_NODES) for node in tree.walk())


def is_formula(code: str) -> bool:
    """Return whether text that names no column is a SQL expression rather than a mistyped name.

    >>> is_formula("hour(Time) < 12"), is_formula("Store Name"), is_formula("2")
    (True, False, False)
    """
    return not code.isidentifier() and not isinstance(_parsed(code), exp.Column | exp.Alias | exp.Literal | None)


def names_in(codes: list[str]) -> list[str] | None:
    """Return the identifiers in the expressions, or None if an expression could read any column."""
    trees = [tree for tree in map(_parsed, codes) if tree]
    if len(trees) < len(codes) or any(tree.find(exp.Columns, exp.Star, exp.PositionalColumn) for tree in trees):
        return None
    return [name.name for tree in trees for name in tree.find_all(exp.Identifier)]


def compared_with_dates(codes: list[str]) -> list[str]:
    """Return the columns that the expressions compare directly with a date literal.

    >>> compared_with_dates(["day >= '2024-03-06' AND qty > 2"])
    ['day']
    """
    return [
        column.name
        for tree in filter(None, map(_parsed, codes))
        for column in tree.find_all(exp.Column)
        if isinstance(column.parent, exp.Predicate) and re.search(r"'\d{4}-\d\d?-\d", column.parent.sql())
    ]


def columns_in(code: str, dialect: str = "duckdb") -> list[str]:
    """Return the names of the columns that a statement or an expression mentions."""
    return [column.name for column in sqlglot.parse_one(code, read=dialect).find_all(exp.Column)]


def nearest_items(session: Session, items: Relation, typed: str) -> str:
    """Return a sentence for an error message that lists the items most like `typed`, which was not found."""
    near = [item for (item,) in session.run(types.SQL.query("nearest_items", items=items, typed=typed))]
    return f" The nearest items are {listing(near)}." if near else ""


def is_query(source: str) -> bool:
    """Return whether a source is the text of a query rather than the name of a table or file."""
    return bool(_QUERY_START.match(source)) and not source.strip().isidentifier()


def query(session: Session, code: str) -> Sql:
    """Check that a user's text is a single valid SELECT, and return it as safe SQL."""
    try:
        # The text is parsed on a cursor, because a syntax error would abort the connection's open transaction.
        with session.connection.cursor() as cursor:
            statements = cursor.extract_statements(code)
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
            raise SqlRulesError(f"The source must be a single SELECT, not: {code}")
        parsed = snippet("SELECT * FROM (\n$query\n)", query=verbatim(_without_semicolons(code)))
        session.columns(parsed)
    except (duckdb.Error, TypeError, ValueError) as error:
        raise SqlRulesError(f"The source query is not valid: {cause(error)}") from error
    return parsed


def name_parts(name: str) -> list[str]:
    """Split `analytics."my rules"` into its parts. Text that is no such name is one part.

    People leave out the quotes around `sales 2026` or `a-b`, which a SQL parser would refuse or cut short.

    >>> name_parts('shop."a.b"'), name_parts("my sales")
    (['shop', 'a.b'], ['my sales'])
    """
    if not re.fullmatch(rf"(?:{_NAME_PART})(?:\.(?:{_NAME_PART})){{0,2}}", name):
        return [name]
    parts = re.findall(_NAME_PART, name)
    return [part[1:-1].replace('""', '"') if part.startswith('"') else part for part in parts]


def _invalid(session: Session, option: str, code: str, relation: Table, error: Exception) -> SqlRulesError:
    return SqlRulesError(
        f"{option} is not a valid SQL expression: {code}\n{cause(error)}\n"
        f"The columns are {listing(session.columns(relation))}. Put names in \"double\" and text in 'single' quotes."
    )


@lru_cache(maxsize=64)
def _parsed(code: str) -> exp.Expr | None:
    try:
        return sqlglot.parse_one(code, read="duckdb")
    except sqlglot.errors.SqlglotError:
        return None


def _without_semicolons(code: str) -> str:
    encoded = bytearray(code.encode())
    for start, _ in duckdb.tokenize(code):
        if encoded[start : start + 1] == b";":
            encoded[start] = ord(" ")
    return encoded.decode()
