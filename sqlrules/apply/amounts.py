"""`amount`: from the sums per itemset and item to the sums per side of a rule."""

from sqlrules.apply.encode import Encoded, item_key, same_segment
from sqlrules.apply.trie import Trie
from sqlrules.db.render import Sql, snippet, sql
from sqlrules.db.session import Scratch
from sqlrules.errors import counted
from sqlrules.sources.lines import Lines
from sqlrules.store.stored import Reading

_NO_SUM = " Rules share lines, so amounts do not add up across rules."

COLUMNS = {
    "antecedent_amount": "The antecedent's lines, in baskets that hold the whole rule." + _NO_SUM,
    "consequent_amount": "The consequent's lines, in baskets that hold the whole rule." + _NO_SUM,
    "antecedent_total": "The antecedent's lines, in baskets that hold the antecedent." + _NO_SUM,
    "consequent_total": "The consequent's lines, in baskets that hold the consequent." + _NO_SUM,
    "missed_amount": "A ceiling: (antecedent_count - count) * consequent_amount / count." + _NO_SUM,
}


def per_rule(reading: Reading, lines: Lines, encoded: Encoded, trie: Trie, sums: Scratch) -> Sql:
    """The joins that sql/apply/amount_columns.sql needs."""
    return sql(
        "apply/amounts", sums=sums, parts=encoded.parts, ends=trie.ends, tangled=_tangled(reading, lines, encoded)
    )


def _tangled(reading: Reading, lines: Lines, encoded: Encoded) -> Sql:
    """A query of the rules whose sums would count a line twice, which takes levels that changed after mining."""
    if lines.kin is None:
        return snippet("SELECT 0 AS rule_no WHERE false")
    kind = lines.types["item"]
    query = sql(
        "apply/tangled",
        kin=lines.kin,
        one=item_key(reading, lines, snippet("kin.item"), kind),
        other=item_key(reading, lines, snippet("kin.other"), kind),
        same_segment=same_segment(reading, lines, snippet("kin.segment"), snippet("rule.segment")),
        items=encoded.items,
        parts=encoded.parts,
        rules=encoded.rules,
    )
    tangled = reading.session.table("tangled", query)
    if tangled.rows:
        reading.session.note(
            f"Amounts are NULL for {counted(tangled.rows, 'rules')}: in these baskets, "
            "one line stands for two items of a side, such as a product and its new category."
        )
    return snippet("FROM $tangled", tangled=tangled)
