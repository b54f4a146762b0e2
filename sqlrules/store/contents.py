"""What a run stores: a query for each object, with the items back in the user's own type."""

from dataclasses import fields, replace

from sqlrules.db import build
from sqlrules.db.render import Query, Sql, snippet, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.options import Options, SourceOptions
from sqlrules.store.publish import Contents
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.items import FrequentItems


def gather(
    session: Session,
    transactions: Transactions,
    items: FrequentItems,
    itemsets: Scratch,
    rules: Scratch | None,
    engine: str,
    options: Options,
) -> dict[str, Contents]:
    statistics, catalogue = transactions.statistics, transactions.catalogue
    query = sql("store/itemsets", itemsets=itemsets, segments=items.thresholds, dictionary=items.dictionary)
    tables = {"itemsets": Contents(Query("decoded_itemsets", query), itemsets.rows)}
    if rules:
        query = sql("store/rules", rules=rules, segments=items.thresholds, dictionary=items.dictionary)
        tables["rules"] = Contents(Query("decoded_rules", query), rules.rows)
    if options.labels:
        own_lines = snippet("NOT is_ancestor" if options.levels else "true")
        tables["labels"] = Contents(
            session.table("labels", sql("store/labels", lines=catalogue.occurrences, own_lines=own_lines))
        )
    if rules and catalogue.same_row_pairs:
        tables["levels"] = Contents(
            session.table("levels", sql("store/levels", pairs=catalogue.same_row_pairs, lines=catalogue.occurrences))
        )
    as_read = {option.name: getattr(catalogue.options, option.name) for option in fields(SourceOptions)}
    run = sql(
        "store/run",
        segments=items.thresholds,
        skipped=statistics.skipped,
        source=catalogue.description,
        files=build.array(catalogue.files),
        item_counts=statistics.item_counts,
        options=replace(options, **as_read).to_json(),
        engine=engine,
        itemsets=_per_segment(itemsets, statistics.segmented),
        rules=_per_segment(rules, statistics.segmented) if rules else None,
    )
    return tables | {"run": Contents(session.table("run", run))}


def _per_segment(table: Scratch, segmented: bool) -> Sql | int:
    count = "(SELECT count(*) FROM $table AS found WHERE found.segment_no = segments.segment_no)"
    return snippet(count, table=table) if segmented else table.rows
