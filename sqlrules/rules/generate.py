"""Confident rules, level by level on the consequent.

Confidence can only fall as the consequent grows, so consequents of m + 1 items are joined from
confident ones of m items. Rules can outnumber itemsets by far, so they come in chunks, depth first.
"""

from collections.abc import Iterator

from sqlrules.db.render import Sql, Table, all_of, snippet, sql
from sqlrules.db.session import Session, log
from sqlrules.options import Options
from sqlrules.transactions.constraints import ItemConstraints
from sqlrules.transactions.items import FrequentItems

CHUNK_CANDIDATES = 4_000_000


def confident_rules(
    session: Session, items: FrequentItems, itemsets: Table, constraints: ItemConstraints, options: Options
) -> Iterator[tuple[int, Table | Sql]]:
    """Each chunk of confident rules, with the size of its consequents. It can be read until the next is asked for."""
    allowed = constraints.lists("consequent")
    # Consequents grow by later items only, so the items that one has passed over stay in the antecedent.
    passed_over = snippet("list_filter(antecedent, lambda id: id < last_id)")
    hopeful = list(allowed_antecedent(items, constraints, options, passed_over))

    def confident(size: int, count: int, candidates: str, **values: Sql | Table) -> Iterator[tuple[int, Table | Sql]]:
        log.debug("-- Consequents of %d: %d candidates", size, count)
        chunks = count // CHUNK_CANDIDATES + 1
        for chunk in range(chunks if count or size == 1 else 0):
            if size == 1:
                session.report("Making rules", chunk / chunks)
            in_chunk = snippet("hash(itemset_key, $size) % $of = $chunk", size=size, of=chunks, chunk=chunk)
            query = sql(
                "rules/confident",
                candidates=sql(candidates, in_chunk=in_chunk if chunks > 1 else True, **values),
                itemsets=itemsets,
                min_confidence=options.min_confidence,
            )
            if size == options.longest_consequent:
                yield size, snippet("($query)", query=query)
                continue
            if hopeful:
                query = snippet("FROM ($query) WHERE $hopeful", query=query, hopeful=all_of(hopeful))
            level = session.table(f"consequents_{size}", query)
            yield size, level
            if hopeful:
                most = session.value(snippet("SELECT coalesce(sum(len(antecedent) - 1), 0) FROM $level", level=level))
                yield from confident(
                    size + 1, most, "rules/extended_consequents", level=level, items=items.table, allowed=allowed
                )
            elif level.rows > 1:
                pairs = session.value(sql("rules/count_larger_consequents", level=level))
                yield from confident(size + 1, pairs, "rules/larger_consequents", level=level)
            session.drop(level)

    worthwhile = sql("rules/worthwhile", itemsets=itemsets, segments=items.thresholds, lift=options.min_lift or 0.0)
    sources = worthwhile if options.min_lift else snippet("FROM $itemsets", itemsets=itemsets)
    singles = session.value(snippet("SELECT coalesce(sum(len(ids)), 0) FROM ($q) WHERE len(ids) > 1", q=sources))
    return confident(1, singles, "rules/single_consequents", sources=sources, items=items.table, allowed=allowed)


def allowed_antecedent(items: FrequentItems, constraints: ItemConstraints, options: Options, ids: Sql) -> Iterator[Sql]:
    """The conditions for some ids to be an antecedent, or a part of one."""
    if options.max_antecedent:
        yield snippet("len($ids) <= $most", ids=ids, most=options.max_antecedent)
    if options.antecedent:
        unlisted = snippet("NOT ($listed)", listed=constraints.lists("antecedent"))
        yield snippet("NOT $any", any=items.holds_any(unlisted, ids))
