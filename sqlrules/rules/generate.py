"""Confident rules, level by level on the consequent.

Confidence can only fall as the consequent grows, so consequents of m + 1 items are joined from
confident ones of m items. Rules can outnumber itemsets by far, so they come in chunks, depth first.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlrules.db import build
from sqlrules.db.planning import in_chunks
from sqlrules.db.render import Query, Relation, Sql, SqlFile, Table, snippet
from sqlrules.db.session import Session, log
from sqlrules.options import Options
from sqlrules.transactions.constraints import ItemConstraints
from sqlrules.transactions.items import FrequentItems

SQL = SqlFile("rules/generate")

CHUNK_CANDIDATES = 4_000_000
# Above this N, a product of two counts no longer fits a DOUBLE exactly.
_MOST_BASKETS_FOR_DOUBLES = 94_906_265


def lift(most_baskets: int) -> Sql:
    """Lift, rounded once, from the columns count, antecedent_count, consequent_count and baskets, all above 0."""
    if most_baskets > _MOST_BASKETS_FOR_DOUBLES:
        return SQL.expression("exact_lift")
    return snippet("(count * baskets)::DOUBLE / (antecedent_count * consequent_count)::DOUBLE")


@dataclass(frozen=True)
class RuleGenerator:
    session: Session
    items: FrequentItems
    itemsets: Table
    constraints: ItemConstraints
    options: Options
    baskets: int

    def confident_rules(self) -> Iterator[Query]:
        """Chunks of measured rules, at least one. Each can be read until the next is asked for."""
        sources: Relation = self.itemsets
        if min_length := self.options.min_length:
            sources = build.select("long_itemsets", sources, where=snippet("len(ids) >= $least", least=min_length))
        if min_lift := self.options.min_lift:
            sources = SQL.query(
                "itemsets_with_lift", itemsets=sources, segments=self.items.thresholds, min_lift=min_lift
            )
        return self._level(1, "single_consequents", itemsets=sources)

    def allows_antecedent(self, ids: Sql) -> list[Sql]:
        """The conditions for some ids to be an antecedent, or a part of one."""
        conditions = []
        if self.options.max_antecedent:
            conditions.append(snippet("len($ids) <= $most", ids=ids, most=self.options.max_antecedent))
        if self.options.antecedent:
            unlisted = snippet("NOT ($listed)", listed=self.constraints.lists("antecedent"))
            conditions.append(snippet("NOT $any", any=self.items.holds_any(unlisted, ids)))
        return conditions

    def _level(self, size: int, block: str, **inputs: Relation) -> Iterator[Query]:
        """The rules whose consequents have `size` items, from the candidates of a block, and all that follow them."""
        session = self.session
        count = session.value(SQL.query(f"count_{block}", **inputs))
        log.debug("-- Consequents of %d: %d candidates", size, count)
        if size > 1 and not count:
            return
        allowed = SQL.query("allowed_consequents", items=self.items.table, allowed=self.constraints.lists("consequent"))
        chunks = in_chunks(snippet("hash(itemset_key, $size)", size=size), count // CHUNK_CANDIDATES + 1)
        for done, in_chunk in enumerate(chunks):
            if size == 1:
                session.report("Making rules", done / len(chunks))
            candidates = SQL.query(block, in_chunk=in_chunk, allowed_consequents=allowed, **inputs)
            confident = SQL.query(
                "confident", candidates=candidates, itemsets=self.itemsets, min_confidence=self.options.min_confidence
            )
            if size == self.constraints.longest_consequent(self.options):
                yield self._measured(confident, size)
            else:
                yield from self._level_and_larger(confident, size)

    def _level_and_larger(self, confident: Query, size: int) -> Iterator[Query]:
        # Consequents grow by later items only, so the items that one has passed over stay in the antecedent.
        constrained = self.allows_antecedent(snippet("list_filter(antecedent, lambda id: id < last_id)"))
        if constrained:
            confident = build.select("still_allowed", confident, where=build.all_of(constrained))
        level = self.session.table(confident.named(f"consequents_{size}"))
        yield self._measured(level, size)
        if level.rows:
            yield from self._level(
                size + 1, "extended_consequents" if constrained else "joined_consequents", level=level
            )
        self.session.drop(level)

    def _measured(self, level: Relation, size: int) -> Query:
        segments, ratio = self.items.thresholds, lift(self.baskets)
        return SQL.query("measured", level=level, size=size, itemsets=self.itemsets, segments=segments, lift=ratio)
