"""Recognising results in format 1, which have no marks, by their comments or, if a backup lost those, their shape."""

import json
from dataclasses import dataclass
from typing import Any

from sqlrules.db.catalog import Catalog, Entry, fold
from sqlrules.db.render import SqlFile
from sqlrules.db.session import Session
from sqlrules.store.marks import Mark

SQL = SqlFile("store/format_1")

_RULES = "rule_id antecedent consequent count antecedent_count consequent_count support confidence lift"
_ITEMSETS = "items size count support"
_RUN = "format version finished_at source options baskets skipped_rows min_count engine itemsets rules seconds"
_TABLES = {"_itemsets": _ITEMSETS, "_labels": "item label", "_levels": "item ancestor", "_run": _RUN}
_VIEWS = ("_items", "_measures")

# A method with `into` wrote one table. Each key is a column that only one kind of such table has, and leads to that
# kind's name and all of its possible columns.
_ANSWERS = {
    "mined_lift": (
        "evaluation",
        f"segment group_value {_RULES} p_value baskets mined_confidence mined_lift "
        "antecedent_amount consequent_amount antecedent_total consequent_total missed_amount",
    ),
    "complete": ("matches", "segment basket rule_id complete"),
    "rank": ("recommendations", "segment basket item rank confidence lift rule_id"),
}


@dataclass(frozen=True)
class _Run:
    """The facts from a run table of format 1 that identify the other parts of its result."""

    has_comment: bool
    kind: str
    rows: int  # The main table has this many rows.
    options: dict[str, Any]
    finished_at: str


def infer_mark(session: Session, catalog: Catalog, entry: Entry) -> Mark | None:
    """Return the mark that a table or view of format 1 would have today, or None if it is no such object."""
    name = entry.table.name
    if _comment_ends(entry, f' [Written by sqlrules as "{name}".]'):
        return _mark_of_answer(session, entry)
    for suffix in ("", *_TABLES, *_VIEWS):
        if not fold(name).endswith(suffix):
            continue
        result = name[: len(name) - len(suffix)]
        commented = _comment_ends(entry, f' [Part of the sqlrules result "{result}".]')
        run = _read_run(session, catalog.at(entry.schema, result + "_run"))
        if commented or (run and not run.has_comment and _is_restored_part(session, entry, suffix, run)):
            # Without its run table, what is left of a result can only be replaced or dropped.
            run = run or _Run(True, "rules" if "antecedent" in entry.definition else "itemsets", 0, {}, "")
            return Mark(1, result, suffix, run.kind, _written_columns(suffix, run), run.finished_at)
    return None


def _read_run(session: Session, entry: Entry | None) -> _Run | None:
    if entry is None or entry.is_view or not set(_RUN.split()) <= set(session.columns(entry.table)):
        return None
    for kind, rows, options, finished_at in session.run(SQL.query("run", run=entry.table)):
        return _Run(entry.comment is not None, kind, rows, json.loads(options or "{}"), finished_at)
    return None


def _is_restored_part(session: Session, entry: Entry, suffix: str, run: _Run) -> bool:
    """Tell whether an object without a comment has just the shape that the run wrote under its name."""
    written = {
        "_labels": run.options.get("labels"),
        "_levels": run.kind == "rules" and run.options.get("levels"),
        **dict.fromkeys(["_itemsets", *_VIEWS], run.kind == "rules"),
    }
    if entry.comment or not written.get(suffix, True) or entry.is_view != (suffix in _VIEWS):
        return False
    if entry.is_view:
        return "antecedent" in entry.definition
    columns = _written_columns(suffix, run)
    if list(session.columns(entry.table))[: len(columns)] != columns:
        return False
    return suffix != "" or session.count(entry.table) == run.rows


def _written_columns(suffix: str, run: _Run) -> list[str]:
    columns = (_TABLES | {"": _RULES if run.kind == "rules" else _ITEMSETS}).get(suffix, "").split()
    if run.options.get("segment") and suffix != "_levels":
        columns.insert(0, "segment")
    if run.options.get("max_p") is not None and suffix == "":
        columns.append("p_value")
    return columns


def _mark_of_answer(session: Session, entry: Entry) -> Mark | None:
    table = entry.table
    query = SQL.query("commented_columns", catalog=table.catalog, schema=table.schema, table=table.name)
    commented = [name for (name,) in session.run(query)]
    for column, (kind, possible) in _ANSWERS.items():
        if column in commented:
            return Mark(1, table.name, "", kind, [name for name in commented if name in possible.split()], "")
    return None


def _comment_ends(entry: Entry, ending: str) -> bool:
    return fold(entry.comment or "").endswith(fold(ending))
