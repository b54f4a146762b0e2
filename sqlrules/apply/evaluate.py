"""`evaluate`: the rules, recounted on any baskets."""

from collections.abc import Callable

from sqlrules.apply import amounts
from sqlrules.apply.baskets import Request, read_baskets
from sqlrules.apply.delivery import Answer, Destination
from sqlrules.apply.encode import Encoded, encode
from sqlrules.apply.matching import match
from sqlrules.apply.trie import build_trie
from sqlrules.db.render import Sql, Table, snippet, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.rules.measures import lift
from sqlrules.sources.lines import Lines
from sqlrules.store.stored import Reading

_ABOUT = "Rules, recounted on some baskets. A measure is NULL where it is undefined."
_COLUMNS = {
    "group_value": "The value of `by`. A basket is in each group that it has lines in, with those lines.",
    "baskets": "N, the number of baskets that were counted for this row.",
    "mined_confidence": "The confidence when the rule was mined.",
    "mined_lift": "The lift when the rule was mined.",
    **amounts.COLUMNS,
}


def evaluate(reading: Reading, request: Request, to: Destination) -> Answer:
    lines = read_baskets(reading, request)
    encoded = encode(reading, reading.main, lines)
    to.check_fits(encoded.rules.rows * encoded.groups.rows)
    return Answer(_recount(reading, lines, encoded), _ABOUT, _COLUMNS)


def revenue(reading: Reading, request: Request) -> Callable[[Sql], Table]:
    """A way to evaluate just some of the rules, such as those that a report shows."""
    lines = read_baskets(reading, request)
    return lambda rules: reading.session.table("revenue", _recount(reading, lines, encode(reading, rules, lines)))


def _recount(reading: Reading, lines: Lines, encoded: Encoded) -> Sql:
    session, grouped, priced = reading.session, "by" in lines.types, "amount" in lines.types
    trie = build_trie(session, encoded, ["antecedent", "consequent", "whole"])
    counts = sums = None
    for chunk in match(session, encoded, trie):
        query = sql("apply/hit_weights", hits=chunk.hits, baskets=chunk.baskets)
        counts = _add_up(session, counts, query, "group_no, node")
        if priced:
            query = sql("apply/hit_amounts", hits=chunk.hits, baskets=chunk.baskets, held=chunk.held, paths=trie.paths)
            sums = _add_up(session, sums, query, "group_no, node, id")
    session.report("Measuring the rules")
    query = sql(
        "apply/recounted",
        counts=counts,
        ends=trie.ends,
        rules=encoded.rules,
        groups=encoded.groups,
        baskets=encoded.baskets,
    )
    recounted = session.table("recounted", query)
    tested = reading.stored.options["max_p"] is not None
    return sql(
        "apply/evaluated",
        segment=reading.segment_column,
        group_value=snippet("group_value," if grouped else ""),
        recounted=recounted,
        rules=encoded.rules,
        groups=encoded.groups,
        lift=lift(encoded.total),
        p_value=snippet("coalesce(p_value, 1) AS p_value," if tested else ""),
        p_values=_p_values(session, recounted) if tested else snippet(""),
        amount_columns=sql("apply/amount_columns") if sums else snippet(""),
        amounts=amounts.per_rule(reading, lines, encoded, trie, sums) if sums else snippet(""),
    )


def _add_up(session: Session, so_far: Scratch | None, rows: Sql, keys: str) -> Scratch:
    """Running totals of `total`, which take the same room however many chunks there are."""
    if so_far:
        rows = snippet("FROM $so_far UNION ALL $rows", so_far=so_far, rows=rows)
    query = snippet("SELECT $keys, sum(total) AS total FROM ($rows\n) GROUP BY $keys", keys=snippet(keys), rows=rows)
    totals = session.table("totals", query)
    session.drop(*filter(None, [so_far]))
    return totals


def _p_values(session: Session, recounted: Scratch) -> Sql:
    """A join that adds Fisher's test. On held-out baskets, it is free of the luck of the search."""
    from sqlrules.rules.significance import p_values  # NumPy is slow to import

    tested = p_values(session, snippet("(FROM $recounted WHERE count > 0)", recounted=recounted))
    return snippet(
        "LEFT JOIN $tested AS tested USING (count, antecedent_count, consequent_count, baskets)", tested=tested
    )
