"""Too many rules: seeing it in a sample of the itemsets, before the work is done."""

from sqlrules.db import build
from sqlrules.db.render import Relation, SqlFile, snippet
from sqlrules.db.session import log
from sqlrules.itemsets.limits import ENDLESS, subsets_up_to
from sqlrules.options.mining import MAX_RESULTS, RuleOptions
from sqlrules.rules.generate import RuleGenerator
from sqlrules.rules.select import RuleOverflow, RuleSelector

SQL = SqlFile("rules/explosion")

SAMPLE_RULES = 500_000  # The sample is sized so that it could have about this many rules at most.
JUDGED_PER_RESULT = 3
_SAMPLE_PARTS = 32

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


def filters_in_use(options: RuleOptions) -> list[str]:
    """Return the names of the options that were set and that can drop a confident rule."""
    return options.changed(*_FILTERS)


def most_rules_of(generator: RuleGenerator, itemsets: Relation) -> int:
    """Return an upper bound on the number of confident rules that some itemsets have."""
    if generator.itemsets.rows**2 < SAMPLE_RULES:  # An itemset has fewer rules than subsets, which are itemsets too.
        return generator.itemsets.rows**2
    longest = generator.longest_consequent or ENDLESS
    sizes = generator.session.run(SQL.query("itemset_sizes", itemsets=itemsets))
    return sum(many * subsets_up_to(size, min(size - 1, longest)) for size, many in sizes)


def refuse_if_hopeless(selector: RuleSelector, itemsets: Relation) -> None:
    """Raise `RuleOverflow` if a sample of the itemsets points to too many rules to keep, or to judge.

    A result that fits is refused less than once in 100,000 times, and then only if it is close to the limit.
    """
    generator = selector.generator
    session, limit = generator.session, generator.options.max_results
    most = most_rules_of(generator, itemsets)
    if most <= max(limit, 8 * SAMPLE_RULES):
        return
    one_in, examined_before = most // SAMPLE_RULES, generator.examined
    sample = session.table(build.select("sample", itemsets, where=snippet("hash(key) % $n = 0", n=one_in)))
    kept = selector.collect(sample)
    at_least = session.value(SQL.query("least_per_part", rules=kept, parts=_SAMPLE_PARTS)) * _SAMPLE_PARTS * one_in
    to_judge = (generator.examined - examined_before) * one_in
    session.drop(sample, kept)
    log.info("A sample points to %d rules or more, of about %d confident ones.", at_least, to_judge)
    if at_least > limit and not generator.options.top:
        raise RuleOverflow(generator.itemsets)
    if to_judge > JUDGED_PER_RESULT * max(limit, MAX_RESULTS):
        raise RuleOverflow(generator.itemsets, to_judge)
