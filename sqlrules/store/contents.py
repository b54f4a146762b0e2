"""What a run stores: a query for each object, with the items back in the user's own type."""

from dataclasses import dataclass, fields, replace

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import types
from sqlrules.db.render import Sql, Table, Value, snippet, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.encode import Encoded
from sqlrules.options import Kind, Options, SourceOptions
from sqlrules.store import layout
from sqlrules.version import __version__


@dataclass(frozen=True)
class Contents:
    kind: Kind
    tables: dict[str, Sql]  # by suffix; they read scratch tables only, never the source
    rows: dict[str, int]  # of the large ones
    run: Table  # all of the run table but its times
    segment_type: DuckDBPyType | None


def suffixes(kind: Kind, options: Options) -> list[str]:
    of_rules = [layout.ITEMSETS, *layout.VIEWS] if kind == "rules" else []
    of_rules += [layout.LEVELS] if of_rules and options.levels else []
    return [layout.MAIN, *of_rules, *([layout.LABELS] if options.labels else []), layout.RUN]


def gather(
    session: Session, encoded: Encoded, itemsets: Scratch, rules: Scratch | None, engine: str, options: Options
) -> Contents:
    lines = encoded.census.lines
    item, segment = (types.uncollated(snippet(name), lines.types[name]) for name in ("item", "segment"))
    segment = snippet("$segment AS segment," if lines.segmented else "", segment=segment)
    shared: dict[str, Value] = {"segment": segment, "segments": encoded.segments, "dictionary": encoded.dictionary}
    tables = {layout.ITEMSETS if rules else layout.MAIN: sql("store/itemsets", itemsets=itemsets, **shared)}
    if rules:
        p_value = snippet("" if options.max_p is None else ", p_value")
        tables[layout.MAIN] = sql("store/rules", rules=rules, p_value=p_value, **shared)
    if options.labels:
        own_lines = snippet("NOT is_ancestor" if options.levels else "true")
        query = sql("store/labels", lines=lines.table, segment=segment, item=item, own_lines=own_lines)
        tables[layout.LABELS] = snippet("FROM $labels", labels=session.table("labels", query))
    if rules and lines.kin:
        query = sql("store/levels", kin=lines.kin, lines=lines.table)
        tables[layout.LEVELS] = snippet("FROM $levels", levels=session.table("levels", query))
    as_read = {option.name: getattr(lines.options, option.name) for option in fields(SourceOptions)}
    run = sql(
        "store/run",
        segment=segment,
        segments=encoded.segments,
        skipped=encoded.census.skipped,
        format=layout.FORMAT,
        version=__version__,
        source=lines.description,
        options=replace(options, **as_read).to_json(),
        engine=engine,
        itemsets=_per_segment(itemsets, lines.segmented),
        rules=_per_segment(rules, lines.segmented) if rules else None,
    )
    segment_type = lines.types["segment"] if lines.segmented else None
    rows = {layout.ITEMSETS: itemsets.rows, layout.MAIN: (rules or itemsets).rows}
    return Contents("rules" if rules else "itemsets", tables, rows, session.table("run", run), segment_type)


def _per_segment(table: Scratch, segmented: bool) -> Sql | int:
    count = "(SELECT count(*) FROM $table AS found WHERE found.segment_no = segments.segment_no)"
    return snippet(count, table=table) if segmented else table.rows
