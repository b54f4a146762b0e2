"""Turn item ids back into the user's items, to make the contents of each table that a run stores."""

from dataclasses import dataclass

from sqlrules.db.render import Sql, SqlFile
from sqlrules.db.session import Scratch, Session
from sqlrules.rules import generate
from sqlrules.store.publish import Contents, Tables
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.items import FrequentItems

SQL = SqlFile("mining/decode")


@dataclass(frozen=True)
class Mined:
    """The itemsets, and any rules, that a search found, still in item ids."""

    items: FrequentItems
    itemsets: Scratch
    engine: str
    rules: Scratch | None = None
    keeps_all_itemsets: bool = True  # If this is false, only the itemsets that the rules are made of are stored.


def decode(session: Session, transactions: Transactions, mined: Mined) -> Tables:
    """Return the contents of the run table, the itemsets, and any rules and levels, with the user's items."""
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
    tables = {"run": Contents(searched)}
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
