"""Read and check the option `weight`, which says how many times each basket occurred."""

from sqlrules.db import types
from sqlrules.db.render import Sql, SqlFile, Table, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.options.source import SourceOptions
from sqlrules.sources.source import Source

SQL = SqlFile("sources/lines")

# Products of two counts must stay exact in 128 bits, with room to divide.
MOST_BASKETS = 10**14


def column(source: Source, options: SourceOptions) -> Sql:
    """Return the SQL of a row's weight, which is 1 without the option. Refuse a column that is not numeric."""
    if not options.weight:
        return snippet("1")
    weight = source.column("weight", options.weight)
    if weight.type.id not in types.NUMBERS:
        raise SqlRulesError(
            f"weight must be a column of whole numbers, but {weight.name!r} is {weight.type}."
            f"{source.doubt(weight.name)}"
        )
    return weight.sql


def checked(session: Session, lines: Table, name: str) -> Table:
    """Return the lines with BIGINT weights, leaving out baskets of weight 0.

    Raise an error unless each basket has one whole weight from 0 to `MOST_BASKETS`.
    """
    for basket, fault, lowest, highest in session.run(SQL.query("bad_weight", lines=lines, most=MOST_BASKETS)):
        found = {"NULL": "a NULL weight", "differs": f"both {lowest} and {highest}"}.get(fault, f"{lowest}, {fault}")
        raise SqlRulesError(
            f"weight must be one whole number, 0 or more, on all rows of a basket. "
            f"In column {name!r}, basket {basket} has {found}."
        )
    return session.view(SQL.query("weighted", lines=lines))


def check_total(baskets: int) -> None:
    """Refuse a total weight that is too large to count with exactly."""
    if baskets > MOST_BASKETS:
        raise SqlRulesError(f"The weights add up to {baskets:,}; the limit is {MOST_BASKETS:,}. Scale them down.")
