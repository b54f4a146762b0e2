"""What a run stores: a query for each object, with the items back in the user's own type."""

from dataclasses import fields, replace

from sqlrules.db import build
from sqlrules.db.render import Query, Sql, snippet, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.encode import Encoded
from sqlrules.options import Options, SourceOptions
from sqlrules.store.publish import Contents


def gather(
    session: Session, encoded: Encoded, itemsets: Scratch, rules: Scratch | None, engine: str, options: Options
) -> dict[str, Contents]:
    lines = encoded.census.lines
    query = sql("store/itemsets", itemsets=itemsets, segments=encoded.segments, dictionary=encoded.dictionary)
    tables = {"itemsets": Contents(Query("decoded_itemsets", query), itemsets.rows)}
    if rules:
        query = sql("store/rules", rules=rules, segments=encoded.segments, dictionary=encoded.dictionary)
        tables["rules"] = Contents(Query("decoded_rules", query), rules.rows)
    if options.labels:
        own_lines = snippet("NOT is_ancestor" if options.levels else "true")
        tables["labels"] = Contents(
            session.table("labels", sql("store/labels", lines=lines.table, own_lines=own_lines))
        )
    if rules and lines.same_row_pairs:
        tables["levels"] = Contents(
            session.table("levels", sql("store/levels", pairs=lines.same_row_pairs, lines=lines.table))
        )
    as_read = {option.name: getattr(lines.options, option.name) for option in fields(SourceOptions)}
    run = sql(
        "store/run",
        segments=encoded.segments,
        skipped=encoded.census.skipped,
        source=lines.description,
        files=build.array(lines.source.files),
        item_counts=encoded.census.item_counts,
        options=replace(options, **as_read).to_json(),
        engine=engine,
        itemsets=_per_segment(itemsets, lines.segmented),
        rules=_per_segment(rules, lines.segmented) if rules else None,
    )
    return tables | {"run": Contents(session.table("run", run))}


def _per_segment(table: Scratch, segmented: bool) -> Sql | int:
    count = "(SELECT count(*) FROM $table AS found WHERE found.segment_no = segments.segment_no)"
    return snippet(count, table=table) if segmented else table.rows
