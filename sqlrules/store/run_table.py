"""The tables that every mined result has beside its findings: how it was made, and the items' labels."""

from dataclasses import replace
from typing import Any

from sqlrules.db import build
from sqlrules.db.render import SqlFile
from sqlrules.db.session import Session
from sqlrules.masking import masked
from sqlrules.options.mining import AnalysisOptions
from sqlrules.options.source import SourceOptions
from sqlrules.store.publish import Contents, Tables
from sqlrules.transactions.interface import Transactions

SQL = SqlFile("store/run_table")


def with_run_and_labels(
    session: Session, transactions: Transactions, options: AnalysisOptions, found: Tables
) -> Tables:
    """Add the run table and any labels to the tables that an analysis found.

    An analysis may give its own part "run", with a row for each segment, to add columns to the run table.
    """
    statistics, catalogue = transactions.statistics, transactions.catalogue
    as_read = {name: getattr(catalogue.options, name) for name in vars(SourceOptions())}
    run = SQL.query(
        "run",
        segments=found["run"].source if "run" in found else statistics.segments,
        skipped=statistics.skipped,
        item_counts=statistics.item_counts,
        sizes=statistics.segment_sizes,
        source=masked(catalogue.description),
        files=build.array(catalogue.files),
        options=_without_secrets(replace(options, **as_read)).to_json(),
    )
    tables = found | {"run": Contents(session.table(run))}
    if options.labels:
        tables["labels"] = Contents(session.table(catalogue.labels))
    return tables


def _without_secrets(options: AnalysisOptions) -> AnalysisOptions:
    """Mask the options that are text, because one that is SQL may read from a server."""
    texts: dict[str, Any] = {name: masked(value) for name, value in vars(options).items() if isinstance(value, str)}
    return replace(options, **texts)
