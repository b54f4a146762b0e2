"""`evaluate` counts the stored rules again, on any baskets."""

from sqlrules.apply.baskets import BasketRequest, read_baskets
from sqlrules.apply.delivery import Destination
from sqlrules.apply.rules import NumberedRules, index_rules, number_rules
from sqlrules.counting import matching
from sqlrules.counting.baskets import in_segments
from sqlrules.counting.keys import item_key
from sqlrules.db.render import Query, Relation, SqlFile, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.errors import counted
from sqlrules.rules.generate import lift
from sqlrules.sources.lines import Lines
from sqlrules.store.stored import OpenResult

SQL = SqlFile("apply/evaluate")


def evaluate(result: OpenResult, request: BasketRequest, to: Destination) -> Query:
    """Return the query of each rule's counts and measures in each group of the requested baskets."""
    lines = read_baskets_as_mined(result, request)
    numbered = number_rules(result, result.rules, lines)
    to.check_fits(numbered.rules.rows * numbered.baskets.groups.rows)
    return recount_as_mined(result, lines, numbered)


def read_baskets_as_mined(result: OpenResult, request: BasketRequest) -> Lines:
    """Read the requested baskets, with their customers if the stored rules have a count of customers."""
    return read_baskets(result, request, of_basket={"customer"} if "customers" in result.own_columns else ())


def recount_as_mined(result: OpenResult, lines: Lines, numbered: NumberedRules) -> Query:
    """Recount the rules, and test them against chance too if the stored rules have p-values or customers."""
    return recount(result, lines, numbered, against_chance=bool({"p_value", "customers"} & set(result.own_columns)))


def recount(result: OpenResult, lines: Lines, numbered: NumberedRules, against_chance: bool = False) -> Query:
    """Count and measure each rule in each group of baskets. The rows are those of `evaluation` in evaluate.sql."""
    session, baskets = result.session, numbered.baskets
    trie, rule_nodes = index_rules(session, numbered.ids, "antecedent", "consequent", "whole")
    totals = matching.count(session, baskets, trie, with_amounts="amount" in lines.types)
    session.report("Measuring the rules")
    recounted = session.table(
        SQL.query(
            "recounted",
            rules=numbered.rules,
            rule_nodes=rule_nodes,
            groups=baskets.groups,
            baskets=baskets.baskets,
            counts=totals.counts,
        )
    )
    measured = SQL.query("measured", recounted=recounted, lift=lift(baskets.total))
    if against_chance:
        from sqlrules.apply.chance import with_chance_and_customers  # NumPy is slow to import.

        measured = with_chance_and_customers(session, measured, recounted, lines, numbered, _baseline(result))
    if totals.amounts:
        measured = _with_amounts(session, measured, totals.amounts, rule_nodes, lines, numbered)
    return SQL.query("evaluation", measured=measured, rules=numbered.rules, groups=baskets.groups)


def _baseline(result: OpenResult) -> str | None:
    """Return the baseline that the run used. P-values stored without expected counts come from the plain one."""
    is_plain = "p_value" in result.own_columns and "expected_count" not in result.own_columns
    return "plain" if is_plain else result.stored.run.options["baseline"]


def _with_amounts(
    session: Session, measured: Query, amounts: Scratch, rule_nodes: Scratch, lines: Lines, numbered: NumberedRules
) -> Query:
    """Add to each measured rule the summed amounts of the lines of its antecedent and of its consequent."""

    def side_amounts(node: str) -> Query:
        return SQL.query(
            "side_amounts", rule_ids=numbered.ids, rule_nodes=rule_nodes, amounts=amounts, node=snippet(node)
        )

    return SQL.query(
        "with_amounts",
        measured=measured,
        with_whole=side_amounts("whole_node").named("amounts_with_whole"),
        with_side=side_amounts("if(is_consequent, consequent_node, antecedent_node)").named("amounts_with_side"),
        overlapping=_overlapping_rules(session, lines, numbered),
    )


def _overlapping_rules(session: Session, lines: Lines, numbered: NumberedRules) -> Relation:
    """Find the rules whose amounts would count a line twice, because it stands for two items of one side.

    This happens only if the levels have changed since the mining, as when a product has moved to another category.
    """
    if lines.same_row_pairs is None:
        return SQL.query("no_rules")
    own_type, wanted = lines.types["item"], numbered.wanted
    query = SQL.query(
        "overlapping_rules",
        rule_ids=numbered.ids,
        items=numbered.baskets.items,
        lineages=in_segments(session.view(lines.same_row_pairs), lines, wanted),
        item_key=item_key(snippet("lineage.item"), own_type, wanted.item_type, lines),
        other_key=item_key(snippet("lineage.other"), own_type, wanted.item_type, lines),
    )
    overlapping = session.table(query)
    if overlapping.rows:
        session.note(
            f"Amounts are NULL for {counted(overlapping.rows, 'rules')}: in these baskets, "
            "one line stands for two items of a side, such as a product and its new category."
        )
    return overlapping
