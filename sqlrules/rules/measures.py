"""Lift as one division of exact integers, for mined and recounted rules alike."""

from sqlrules.db.render import Sql, snippet, sql

# Above this N, a product of two counts no longer fits a DOUBLE exactly.
_MOST_BASKETS_FOR_DOUBLES = 94_906_265


def lift(most_baskets: int) -> Sql:
    """Lift, rounded once, from the columns count, antecedent_count, consequent_count and baskets, all above 0."""
    if most_baskets <= _MOST_BASKETS_FOR_DOUBLES:
        return snippet("(count * baskets)::DOUBLE / (antecedent_count * consequent_count)::DOUBLE")
    return sql(
        "rules/exact_ratio",
        numerator=snippet("count::HUGEINT * baskets"),
        denominator=snippet("antecedent_count::HUGEINT * consequent_count"),
    )
