"""Recognise keys that a spreadsheet has rounded. It keeps the first digits of a long number, so many become one."""

import re
from collections.abc import Sequence

from sqlrules.db.render import Sql, SqlFile, Table, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing
from sqlrules.options.source import SourceOptions

SQL = SqlFile("sources/lines")

_ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+|\d{1,6}0{10,}(\.0)?", re.IGNORECASE)
_SURELY_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")


def are_rounded(values: Sequence[str]) -> bool:
    """Return whether most of a column's values look like long numbers that have lost their last digits."""
    return 2 * sum(bool(_ROUNDED.fullmatch(value)) for value in values) > len(values)


def refuse(session: Session, rows: Table, options: SourceOptions) -> None:
    """Refuse rows whose baskets or items were rounded, judging by the first of them."""
    kinds = session.columns(rows)
    is_composite = len(options.basket) > 1 and kinds["basket"].id == "struct"
    parts = {name: identifier("basket") for name in options.basket}
    if is_composite:
        parts = {name: snippet("basket[$name]", name=name) for name, _ in kinds["basket"].children}
    for name, part in parts.items():
        values = _first_values(session, rows, part)
        if are_rounded(values) or any(map(_SURELY_ROUNDED.fullmatch, values)):
            raise _error("basket", [name], values)
    if options.item and kinds["item"].id == "varchar":
        values = _first_values(session, rows, identifier("item"))
        if are_rounded(values):
            raise _error("item", options.item, values)


def _first_values(session: Session, rows: Table, key: Sql) -> list[str]:
    return [value for (value,) in session.run(SQL.query("first_keys", rows=rows, key=key))]


def _error(option: str, columns: Sequence[str], values: list[str]) -> SqlRulesError:
    return SqlRulesError(
        f"{listing(columns)} holds keys such as {next(filter(_ROUNDED.fullmatch, values))!r}. A spreadsheet has "
        f"rounded them, or they were read as floats, so different {option}s would count as one. Export the data again "
        f"and keep that column as text, or name other columns with {option} (--{option})."
    )
