"""Confident rules, level by level on the consequent.

Confidence can only fall as the consequent grows, so consequents of m + 1 items are joined from
confident ones of m items. Rules can outnumber itemsets by far, so they come in chunks, depth first.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlrules.db import build
from sqlrules.db.planning import in_chunks
from sqlrules.db.render import Query, Relation, Sql, SqlFile, Table, Value, snippet
from sqlrules.db.session import Scratch, Session, log
from sqlrules.options.mining import RuleOptions
from sqlrules.rules.sides import SideConstraints
from sqlrules.transactions.constraints import ItemConstraints
from sqlrules.transactions.items import FrequentItems

SQL = SqlFile("rules/generate")

CHUNK_CANDIDATES = 3_000_000
# Above this N, a product of two counts no longer fits a DOUBLE exactly.
_MOST_BASKETS_FOR_DOUBLES = 94_906_265


def lift(most_baskets: int) -> Sql:
    """Return SQL for lift, rounded only once.

    It reads count, antecedent_count, consequent_count and baskets, which must all be above 0.
    """
    if most_baskets > _MOST_BASKETS_FOR_DOUBLES:
        return SQL.expression("exact_lift")
    return snippet("(count * baskets)::DOUBLE / (antecedent_count * consequent_count)::DOUBLE")


def measured(counted: Relation, most_baskets: int) -> Query:
    """Add `rule_id`, `confidence` and `lift` to rules with the columns of `counted` in generate.sql."""
    return SQL.query("measured", counted=counted, lift=lift(most_baskets))


def with_ids(itemsets: Table, rules: Table) -> Query:
    """Add `antecedent` and `consequent` to some rules, as lists of ids."""
    return SQL.query("with_sides", rules=rules, itemsets=itemsets, items=snippet("ids"))


@dataclass
class RuleGenerator:
    """The maker of confident rules, which applies the constraints on their sides as it goes."""

    session: Session
    items: FrequentItems
    itemsets: Scratch
    constraints: ItemConstraints
    sides: SideConstraints
    options: RuleOptions
    baskets: int
    examined: int = 0  # About this many confident rules have been made so far.

    @property
    def longest_consequent(self) -> int | None:
        return self.constraints.longest_consequent(self.options)

    def wanted_itemsets(self) -> Relation:
        """Return the itemsets whose rules could meet `min_length`, `containing` and `min_lift`."""
        options, conditions = self.options, []
        if options.min_length:
            conditions.append(snippet("len(ids) >= $least", least=options.min_length))
        if options.containing:
            conditions.append(self.items.holds_any(self.constraints.lists("containing"), snippet("ids")))
        wanted = build.select("wanted", self.itemsets, where=build.all_of(conditions)) if conditions else self.itemsets
        if not options.min_lift:
            return wanted
        segments = self.items.thresholds
        return SQL.query("itemsets_with_lift", itemsets=wanted, segments=segments, min_lift=options.min_lift)

    def confident_rules(self, itemsets: Relation) -> Iterator[Query]:
        """Yield some itemsets' measured rules in one or more chunks. Each can be read until the next is asked for."""
        needs_heads = self.sides.any and self.longest_consequent != 1
        head_key = SQL.expression("head_key", dictionary=self.items.dictionary) if needs_heads else None
        return self._level(1, "single_consequents", itemsets=itemsets, head_key=head_key)

    def first_level(self, itemsets: Relation) -> Query:
        """Return the confident rules with one item on the right, without their measures."""
        return self._confident("single_consequents", itemsets=itemsets, in_chunk=True, head_key=None)

    def _level(self, size: int, block: str, **inputs: Value) -> Iterator[Query]:
        """Yield the confident rules among a block's candidates, whose consequents have `size` items.

        The rules with larger consequents that grow from them are yielded too.
        """
        session = self.session
        count = session.value(SQL.query(f"count_{block}", **inputs))
        log.debug("-- Consequents of %d: %d candidates", size, count)
        if size > 1 and not count:
            return
        chunks = in_chunks(snippet("hash(itemset_key, $size)", size=size), count // CHUNK_CANDIDATES + 1)
        for done, in_chunk in enumerate(chunks):
            if size == 1:
                session.report("Making rules", done / len(chunks))
            confident = self._confident(block, in_chunk=in_chunk, **inputs)
            if size == self.longest_consequent:
                self.examined += count // len(chunks)
                yield self._measured(confident, size)
            else:
                yield from self._level_and_larger(confident, size)

    def _level_and_larger(self, confident: Query, size: int) -> Iterator[Query]:
        level = self.session.table(confident.named(f"consequents_{size}"))
        self.examined += level.rows
        yield self._measured(level, size)
        if level.rows:
            growing = self.sides.allow(level, left_key=snippet("xor(head_key, consequent_key)"), name="growing")
            # The rows are stored, or DuckDB would misjudge their number, and so the order of the joins.
            growing = self.session.stored(growing)
            yield from self._level(size + 1, "joined_consequents", level=level, growing=growing)
            self.session.drop(*{growing} - {level})
        self.session.drop(level)

    def _confident(self, block: str, **inputs: Value) -> Query:
        allowed = SQL.query("allowed_consequents", items=self.items.table, allowed=self.constraints.lists("consequent"))
        candidates = SQL.query(block, allowed_consequents=allowed, **inputs)
        least = self.options.min_confidence
        return SQL.query("confident", candidates=candidates, itemsets=self.itemsets, min_confidence=least)

    def _measured(self, level: Relation, size: int) -> Query:
        allowed = self.sides.allow(level, left_key=snippet("xor(itemset_key, consequent_key)"), name="allowed")
        counted = SQL.query("counted", level=allowed, size=size, itemsets=self.itemsets, segments=self.items.thresholds)
        return measured(counted, self.baskets)
