"""The steps from itemsets to rules. They are those of rules/generate.py, with a recursion where that has a loop."""

from sqlrules.db.render import Sql, SqlFile, snippet
from sqlrules.macros.baskets import BasketSteps
from sqlrules.macros.plan import RULE_LIMITS, subsets
from sqlrules.macros.steps import Steps, value_of
from sqlrules.options.mining import MAX_RESULTS
from sqlrules.rules import generate

SQL = SqlFile("macros/rules")


def add_rules(steps: Steps, of: BasketSteps, extent: Sql, itemsets: Sql) -> Sql:
    """Add the steps that make rules from itemsets. The last has the columns of `measured` in rules/generate.sql."""
    counted = steps.view(
        generate.SQL,
        "counted",
        named="counted_rules",
        level=_add_confident_rules(steps, of, extent, itemsets),
        # This admits a consequent of any allowed size.
        size=snippet("least(len(ids), $most)", most=value_of("longest_consequent", of.options)),
        itemsets=itemsets,
        segments=of.thresholds,
    )
    measured = steps.view(generate.SQL, "measured", counted=counted, lift=generate.lift(most_baskets=0))
    kept = steps.table(SQL, "kept_rules", measured=measured, options=of.options)
    return steps.view(SQL, "rules", kept=kept, options=of.options, too_many=RULE_LIMITS.too_many)


def _add_confident_rules(steps: Steps, of: BasketSteps, extent: Sql, itemsets: Sql) -> Sql:
    min_confidence = value_of("least_confidence", of.options)

    def add_confident(chain: Steps, candidates: Sql, plan: Sql) -> Sql:
        rules = chain.view(
            generate.SQL, "confident", candidates=candidates, itemsets=itemsets, min_confidence=min_confidence
        )
        return RULE_LIMITS.add_checked(chain, rules, plan)

    min_lift = value_of("least_lift", of.options)
    sources = steps.view(
        generate.SQL, "itemsets_with_lift", itemsets=itemsets, segments=of.thresholds, min_lift=min_lift
    )
    first_plan = steps.table(
        SQL,
        "first_plan",
        sure_rules=_add_sure_rules(steps, of, sources),
        candidates=steps.view(generate.SQL, "count_single_consequents", itemsets=sources),
        options=of.options,
        held=MAX_RESULTS,
        extent=extent,
        too_many=RULE_LIMITS.too_many,
    )
    allowed = steps.view(generate.SQL, "allowed_consequents", items=of.items, allowed=True)
    singles = steps.view(
        generate.SQL, "single_consequents", itemsets=sources, allowed_consequents=allowed, in_chunk=True, head_key=None
    )
    first = add_confident(steps, singles, first_plan)

    each_round = Steps()
    growing = each_round.view(SQL, "growing", options=of.options)
    candidates = each_round.view(generate.SQL, "count_joined_consequents", level=growing)
    plan = each_round.table(SQL, "later_plan", growing=growing, candidates=candidates, first_plan=first_plan)
    joined = each_round.view(generate.SQL, "joined_consequents", level=growing, growing=growing, in_chunk=True)
    following = add_confident(each_round, joined, plan)
    return steps.view(SQL, "confident_rules", first=first, round=each_round.chain, next=following)


def _add_sure_rules(steps: Steps, of: BasketSteps, itemsets: Sql) -> Sql:
    longest = steps.table(SQL, "longest_itemset", itemsets=itemsets)
    antecedents = steps.view(
        SQL,
        "sure_antecedents",
        itemsets=itemsets,
        ids=value_of("ids", longest),
        count=value_of("count", longest),
        min_confidence=value_of("least_confidence", of.options),
    )
    return steps.view(
        SQL,
        "sure_rules",
        antecedents=antecedents,
        longest=longest,
        itemsets=itemsets,
        thresholds=of.thresholds,
        options=of.options,
        parts_of_rest=subsets(snippet("len(ids) - size"), least=1, most=snippet("longest_consequent")),
        parts_of_itemset=subsets(snippet("size"), least=1, most=snippet("least(size - 1, longest_consequent)")),
    )
