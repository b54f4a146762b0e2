"""Warn of lines with a negative quantity: they are usually returns, and mining would count them as purchases."""

import re
import unicodedata

from sqlrules.db import types
from sqlrules.db.render import SqlFile, snippet, text
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, counted
from sqlrules.options.source import SourceOptions
from sqlrules.sources import shapes
from sqlrules.sources.lines import Lines, read_lines
from sqlrules.sources.opening import is_file_of_cells
from sqlrules.sources.source import loose_name

SQL = SqlFile("advice/profile")

_QUANTITY = re.compile(
    r"quantit|quantidade|cantidad|qn?ty|menge\b|anzahl|aantal|数量"
    r"|\b(units|pieces|pcs|qte|qtd|qta|antal|stuck|stk)\b|^(item |unit )?count$"
)
_OF_SOMETHING_ELSE = re.compile(r"stock|on ?hand|inventory|balance|avail|remain|change|delta|diff|varian|price|bestand")


def quantity_columns(names: list[str]) -> list[str]:
    """Return the column names that seem to mean a quantity sold.

    >>> quantity_columns(["OrderQty", "units_sold", "Quantité", "longitude", "discount", "qty_on_hand"])
    ['OrderQty', 'units_sold', 'Quantité']
    """
    loose = [loose_name(name) for name in names]
    return [
        name
        for name in names
        if _QUANTITY.search(words := _words(name))
        and not _OF_SOMETHING_ELSE.search(words)
        and loose.count(loose_name(name)) == 1
    ]


def read_with_quantities(session: Session, source: object, options: SourceOptions) -> Lines:
    """Read the source's lines, and with them any columns that seem to hold a quantity."""
    try:
        return read_lines(session, source, options, also=quantity_columns)
    except SqlRulesError:
        if not is_file_of_cells(source):
            raise
    # A file's lines may end before the quantity, or it may have two. Mining accepts such a file, so a profile must.
    return read_lines(session, source, options)


def note_returns(session: Session, source: object, lines: Lines) -> None:
    """Add a note if a quantity column has negative values, with a `where` that leaves those lines out."""
    opened, options = lines.source, lines.options
    if options.shape not in (None, "lines"):
        return
    for name in quantity_columns(opened.names):
        column = opened.column("quantity", name)
        is_text = types.plain(column.type).id == "varchar"
        if not is_text and column.type.id not in types.NUMBERS:
            continue
        where = shapes.where(session, opened, options)
        negative, blank = session.row(SQL.query("returns", source=opened.table, quantity=column.exact, where=where))
        if not negative:
            continue
        # A file's column becomes a number once `where` names it.
        needs_cast = is_text and not is_file_of_cells(source)
        quantity = text(snippet("TRY_CAST($name AS DOUBLE)", name=column.sql) if needs_cast else column.sql)
        condition = f"coalesce({quantity}, 1) > 0" if blank else f"{quantity} > 0"
        if options.where:
            condition = f"({options.where}) AND {condition}"
        session.note(
            f"{name} is negative on {counted(negative, 'lines')}. If those are returns, they count as purchases: "
            f"leave them out with where={condition!r}."
        )
        return


def _words(name: str) -> str:
    """Return a column's name as lower-case words without accents."""
    unaccented = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", unaccented).strip().lower()
