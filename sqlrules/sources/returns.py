"""Leave returns out of the lines, with the purchases that they cancel."""

from typing import NamedTuple

from sqlrules.db.render import Sql, SqlFile, Table
from sqlrules.db.session import Session
from sqlrules.errors import counted
from sqlrules.options.source import SourceOptions
from sqlrules.sources import typed_columns

SQL = SqlFile("sources/returns")


class Returns(NamedTuple):
    """How many lines were left out."""

    not_purchases: int = 0  # These have a quantity at or below zero.
    cancelled: int = 0  # These are purchases that a later return cancels.

    def __str__(self) -> str:
        if not self.not_purchases:
            return ""
        cancelled = f", and {counted(self.cancelled, 'purchases')} that those returns cancel" if self.cancelled else ""
        return f"Left out {counted(self.not_purchases, 'lines')} with a quantity at or below zero{cancelled}."


def without_returns(session: Session, rows: Table, options: SourceOptions) -> tuple[Table, Returns]:
    """Return the rows that are purchases. They have `quantity`, and `customer` and the time where those are known."""
    if not session.run(SQL.query("first_doubtful_quantity", rows=rows)):
        return rows, Returns()
    quantity = typed_columns.quantity(session, rows, options)
    if quantity is None:
        return rows, Returns()
    rows = session.view(SQL.query("with_quantities", rows=rows, quantity=quantity))
    not_purchases, returns, all_rows = session.row(SQL.query("return_counts", rows=rows))
    if "quantity" in options.automatic and not_purchases == all_rows:  # The user's `where` asks for the returns.
        return rows, Returns()
    purchases = session.view(SQL.query("purchases", rows=rows))
    if not (returns and options.customer and options.time):
        return purchases, Returns(not_purchases)
    returned = session.table(SQL.query("rows_of_returned_items", rows=rows))
    if (time := typed_columns.time(session, returned, options, judged_on=rows)) is None:
        return purchases, Returns(not_purchases)
    return _without_cancelled(session, purchases, returned, time, not_purchases)


def _without_cancelled(
    session: Session, purchases: Table, returned: Table, time: Sql, not_purchases: int
) -> tuple[Table, Returns]:
    judged = session.table(SQL.query("judged_purchases", rows=returned, time=time))
    cancelled = session.table(SQL.query("cancelled_purchases", judged=judged))
    if not cancelled.rows:
        return purchases, Returns(not_purchases)
    remaining = session.view(SQL.query("uncancelled", purchases=purchases, judged=judged, cancelled=cancelled))
    return remaining, Returns(not_purchases, cancelled.rows)
