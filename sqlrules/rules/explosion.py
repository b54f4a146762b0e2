"""Too many rules: proving it before they are made, where that can be done."""

from sqlrules.db import build
from sqlrules.db.render import SqlFile
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.limits import ENDLESS, subsets_up_to
from sqlrules.options import Options

SQL = SqlFile("rules/explosion")

_FILTERS = (
    "min_lift",
    "min_length",
    "antecedent",
    "consequent",
    "containing",
    "across",
    "non_redundant",
    "max_p",
    "min_customers",
    "top",
)


def filters_in_use(options: Options) -> list[str]:
    return [name for name in _FILTERS if getattr(options, name) != getattr(Options, name)]


class RuleOverflow(Exception):
    """There are more rules than `max_results`."""


def refuse_if_sure(session: Session, itemsets: Scratch, options: Options) -> None:
    """If A -> S - A is confident, so is A -> any part of S - A. Count those rules for the longest itemset S."""

    def could_pass_limit(size: int) -> bool:
        return min(int(3**size), subsets_up_to(size, options.max_consequent or size) << size) > options.max_results

    if filters_in_use(options) or not could_pass_limit(itemsets.rows.bit_length()):
        return
    ids, count = session.row(SQL.query("longest_itemset", itemsets=itemsets))
    if not could_pass_limit(len(ids)):
        return
    query = SQL.query(
        "sure_antecedents", itemsets=itemsets, ids=build.array(ids), count=count, min_confidence=options.min_confidence
    )
    sure = sum(
        antecedents * subsets_up_to(len(ids) - size, options.max_consequent or ENDLESS)
        for size, antecedents in session.run(query)
        if size <= (options.max_antecedent or ENDLESS)
    )
    if sure > options.max_results:
        raise RuleOverflow
