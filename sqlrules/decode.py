"""From integers back to the user's items: the contents of each table that a run stores."""

from dataclasses import dataclass, fields, replace
from typing import Any

from sqlrules.db import build
from sqlrules.db.render import Relation, Sql, SqlFile
from sqlrules.db.session import Scratch, Session
from sqlrules.masking import masked
from sqlrules.options import Options, SourceOptions
from sqlrules.rules import generate
from sqlrules.store.publish import Contents
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.items import FrequentItems

SQL = SqlFile("decode")


@dataclass(frozen=True)
class Mined:
    """What a search found, in item ids."""

    items: FrequentItems
    itemsets: Scratch
    engine: str
    rules: Scratch | None = None
    keeps_all_itemsets: bool = True  # or only those that the rules are made of


def decode(session: Session, transactions: Transactions, mined: Mined, options: Options) -> dict[str, Contents]:
    catalogue, items, itemsets, rules = transactions.catalogue, mined.items, mined.itemsets, mined.rules
    if not mined.keeps_all_itemsets:
        itemsets = session.table(SQL.query("itemsets_of_rules", itemsets=itemsets, rules=rules))

    def per_segment(found: Scratch) -> Sql | int:
        return SQL.expression("rows_of_segment", found=found) if transactions.statistics.segmented else found.rows

    searched = SQL.query(
        "searched_segments",
        thresholds=items.thresholds,
        engine=mined.engine,
        itemsets=per_segment(itemsets),
        rules=per_segment(rules) if rules else None,
    )
    tables = describe_source(session, transactions, searched, options)
    segments, decoded_ids = items.thresholds, SQL.expression("decoded_ids", dictionary=items.dictionary)
    decoded = SQL.query("decoded_itemsets", found=itemsets, segments=segments, items=decoded_ids)
    tables["itemsets"] = Contents(decoded, itemsets.rows)
    if rules:
        with_sides = generate.SQL.query("with_sides", rules=rules, itemsets=itemsets, items=decoded_ids)
        tables["rules"] = Contents(SQL.query("decoded_rules", found=with_sides, segments=segments), rules.rows)
    if rules and catalogue.same_row_pairs:
        levels = SQL.query("levels", pairs=catalogue.same_row_pairs, occurrences=catalogue.occurrences)
        tables["levels"] = Contents(session.table(levels))
    return tables


def describe_source(
    session: Session, transactions: Transactions, segments: Relation, options: Options
) -> dict[str, Contents]:
    """The tables that every mined result has: its run, with the columns of `segments`, and any labels."""
    statistics, catalogue = transactions.statistics, transactions.catalogue
    as_read = {option.name: getattr(catalogue.options, option.name) for option in fields(SourceOptions)}
    run = SQL.query(
        "run",
        segments=segments,
        skipped=statistics.skipped,
        item_counts=statistics.item_counts,
        sizes=statistics.segment_sizes,
        source=masked(catalogue.description),
        files=build.array(catalogue.files),
        options=_without_secrets(replace(options, **as_read)).to_json(),
    )
    tables = {"run": Contents(session.table(run))}
    if options.labels:
        tables["labels"] = Contents(session.table(catalogue.labels))
    return tables


def _without_secrets(options: Options) -> Options:
    """Mask the options that are text, because one that is SQL may read from a server."""
    texts: dict[str, Any] = {name: masked(value) for name, value in vars(options).items() if isinstance(value, str)}
    return replace(options, **texts)
