"""One run of `explore`: read the export once, mine it as `mine` would, and write its page as `report` would."""

import html
import os
import re
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

from sqlrules import pipeline
from sqlrules.analysis import Analysis
from sqlrules.apply.baskets import BasketRequest
from sqlrules.db import build, user_sql
from sqlrules.db.connect import MEMORY, Database, pin
from sqlrules.db.job import run_job
from sqlrules.db.render import SqlFile
from sqlrules.db.session import Session
from sqlrules.exploring import overview
from sqlrules.exploring.command import mine_command
from sqlrules.exploring.export import Export, open_export
from sqlrules.exploring.thresholds import with_thresholds
from sqlrules.itemsets import planner
from sqlrules.options.mining import ExploreOptions, RuleOptions
from sqlrules.output.destination import FilePath, checked_name, checked_path
from sqlrules.output.report import writing
from sqlrules.output.report.contents import gather
from sqlrules.result import Result
from sqlrules.sources.lines import Lines, no_baskets, read_lines
from sqlrules.sources.opening import access_for, prepare
from sqlrules.store import places
from sqlrules.store.stored import OpenResult
from sqlrules.transactions.constraints import read_constraints
from sqlrules.transactions.local import read_transactions

SQL = SqlFile("exploring")

_MAX_P = 0.05
_TOLD_BY_THE_OVERVIEW = ("Left out", "No rule was found", "Applied")  # These are the first words of notes.


@dataclass(frozen=True, eq=False, repr=False)
class Explored(Result):
    """A result of rules that `print` shows with the overview of its export."""

    overview: str = ""

    def __str__(self) -> str:
        return super().__str__() if self._filters else self.overview

    def _repr_html_(self) -> str:
        return super()._repr_html_() if self._filters else f"<pre>{html.escape(self.overview)}</pre>"


def explore(
    mining: Analysis,
    database: Database,
    source: object,
    report: FilePath | None,
    into: str,
    options: ExploreOptions,
    progress: bool | None,
) -> Result:
    pinned = pin(database)
    places.check_lasts(pinned, into)
    source = prepare(source, options)
    page = _default_page(source, into) if report is None else checked_name(report, writing.EXTENSIONS)

    def job(session: Session) -> Result:
        with session.transaction():
            export = open_export(session, source, options)
            rule_options = _as_rule_options(export.options)
            claim = pipeline.claim(session, mining, into, rule_options)
            lines = _sales(session, export)
            transactions = read_transactions(session, lines)
            if not transactions.statistics.item_counts.rows:
                raise no_baskets(export.options)
            told = list(overview.what_was_read(session, export, lines, transactions.statistics))
            constraints = read_constraints(session, transactions, rule_options)
            rule_options = with_thresholds(session, transactions, constraints, rule_options)
            find_itemsets = partial(planner.find_itemsets, session, transactions)
            tables = pipeline.analyse(session, mining, rule_options, transactions, find_itemsets)
        stored = pipeline.store(session, claim, tables)

        with session.transaction():
            result = OpenResult(session, stored, filters=())
            request = BasketRequest.of(None, {"amount": export.options.amount}, takes={"amount"})
            contents = gather(result, request, verbatim=False, lines=lines)
            written = writing.write_page(result, checked_path(result, page, writing.EXTENSIONS), contents)
            told += overview.what_was_found(result, contents.report)
            told += overview.what_is_missing(result, export, lines, transactions.statistics, constraints)
        named = source if isinstance(source, str | os.PathLike) else "SOURCE"
        as_read = replace(rule_options, bins=lines.options.bins)
        command = mine_command(_database_name(session), os.fsdecode(named), as_read, into)
        told += ["", f"The page is {written}. This gives the same rules:", command]
        session.notes[:] = [note for note in session.notes if not note.startswith(_TOLD_BY_THE_OVERVIEW)]
        return Explored(pinned, stored, tuple(session.notes), overview="\n".join(told))

    return run_job(pinned, access_for(pinned, source), job, progress)


def _as_rule_options(options: ExploreOptions) -> RuleOptions:
    """Return the options that `mine` would be given, but for the thresholds. It finds the automatic columns itself."""
    shared = {name: value for name, value in vars(options).items() if name != "amount"}
    found_again = [name for name in options.automatic if name not in ("basket", "item")]
    return RuleOptions(**shared, max_p=_MAX_P).without(found_again)


def _sales(session: Session, export: Export) -> Lines:
    """Read the lines with all that the rules, the page and the overview need, and store them for their many counts."""
    options = export.options
    columns, expressions = {"labels": options.labels}, {"amount": options.amount}
    lines = read_lines(session, export.source, options, columns, expressions, of_basket={"customer", "time"})
    return replace(lines, table=session.table(build.select("sales", lines.table)))


def _default_page(source: object, into: str) -> Path:
    """Return a path in the current folder that is named for the source, and holds no file but an earlier report."""
    is_named = isinstance(source, os.PathLike) or (isinstance(source, str) and not user_sql.is_query(source))
    name = Path(os.fsdecode(source)).name if isinstance(source, str | os.PathLike) and is_named else into
    stem = re.sub(r"[^\w -]", "", re.sub(r"(\.\w{1,7})?(\.gz)?$", "", name, count=1)) or "sales"
    paths = (Path(f"{stem}-rules{f'-{number}' if number > 1 else ''}.html") for number in count(1))
    return next(path for path in paths if not os.path.lexists(path) or writing.is_report(path))


def _database_name(session: Session) -> str:
    """Return the database as a command in the current folder would name it."""
    if not (path := session.value(SQL.query("database_path"))):
        return MEMORY
    file = Path(path)
    return str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file)
