"""The baskets that were mined, which themes and chance need. A result does not store them, so they are read again."""

from dataclasses import dataclass

from sqlrules.apply.baskets import BasketRequest, read_baskets
from sqlrules.db import types
from sqlrules.db.failures import explained_errors
from sqlrules.db.render import Sql, SqlFile, Table, snippet
from sqlrules.errors import SqlRulesError
from sqlrules.output.report.selection import Selection
from sqlrules.sources.lines import Lines
from sqlrules.store.stored import OpenResult
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.local import read_transactions

SQL = SqlFile("output/report/mined_baskets")


@dataclass(frozen=True)
class MinedBaskets:
    """The baskets of a run, read again and found to have the counts that the run stored."""

    lines: Lines
    transactions: Transactions
    segments: Table  # It maps segment_no on the page to read_segment_no in the transactions.

    @property
    def item_text(self) -> Sql:
        return types.as_text(snippet("item"), self.lines.types["item"])


def read_again(result: OpenResult, selection: Selection) -> MinedBaskets | None:
    """Read the run's own source again. If it is gone or has changed, add a note and return None.

    After None, no further statement may run, as a failed read may have aborted the transaction.
    """
    try:
        with explained_errors():
            lines = read_baskets(result, BasketRequest.of(None, {}), of_basket={"customer"})
            if mined := if_as_mined(result, selection, lines):
                return mined
        reason = "The source has changed since it was mined. Mine it again."
    except SqlRulesError as error:
        if result.session.in_callers_transaction:
            # This fails if the attempt has aborted the caller's transaction, which the caller must hear.
            result.session.run(snippet("SELECT 1"))
        reason = str(error)
    result.session.note(f"Themes and the comparison with chance need the baskets that were mined. {reason}")
    return None


def if_as_mined(result: OpenResult, selection: Selection, lines: Lines) -> MinedBaskets | None:
    """Return the lines as `MinedBaskets` if they have the baskets and items that the run counted, or else None."""
    session, transactions = result.session, read_transactions(result.session, lines)
    name = types.as_text(snippet("segment"), lines.types["segment"])
    segments = session.table(
        SQL.query("read_segments", read=transactions.statistics.segments, name=name, segments=selection.segments)
    )
    mined = MinedBaskets(lines, transactions, segments)
    checks = [SQL.query("same_baskets", segments=selection.segments, read_segments=segments)]
    if "catalogue" in result.stored.columns["run"]:
        same_lines = SQL.query(
            "same_lines",
            run=result.run,
            segment=result.segment,
            segments=selection.segments,
            item_counts=transactions.statistics.item_counts,
            read_segments=segments,
            mined_text=types.as_text(snippet("item"), result.item_type),
            read_text=mined.item_text,
        )
        checks.append(same_lines)
    return mined if all(map(session.value, checks)) else None
