"""Which confident rules are kept: each chunk passes the filters, and what is left is collected."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import TypeAlias

from sqlrules.db import build
from sqlrules.db.render import Relation, snippet
from sqlrules.db.session import Scratch
from sqlrules.rules import top
from sqlrules.rules.generate import RuleGenerator, with_ids
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.items import all_items

Step: TypeAlias = Callable[[Scratch], Relation]


class RuleOverflow(Exception):
    """The itemsets have more rules than `max_results`, or the filters would have to judge too many (`to_judge`)."""

    def __init__(self, itemsets: Scratch, to_judge: int | None = None) -> None:
        super().__init__(to_judge)
        self.itemsets, self.to_judge = itemsets, to_judge


class RuleSelector:
    """The filters and measures that judge finished rules.

    They cannot prune, since a larger consequent may pass where a smaller one fails.
    """

    def __init__(self, generator: RuleGenerator, transactions: Transactions) -> None:
        self.generator, self.transactions = generator, transactions
        session, items = generator.session, generator.items
        self._baskets = cache(lambda: transactions.integer_baskets(all_items(session, transactions, items)))
        self.steps_on_counts: list[Step] = []  # These steps need only a rule's counts and size.
        self._steps = list(self._all_steps())
        self._redundancy = None
        if generator.options.non_redundant:
            from sqlrules.rules.redundancy import RedundancyFilter  # NumPy is slow to import

            self._redundancy = RedundancyFilter(session, items, generator.itemsets)

    def collect(self, itemsets: Relation, kept: Scratch | None = None) -> Scratch:
        """Make and filter the rules of some itemsets, and return them together with those already `kept`.

        The table has the columns of `measured` in generate.sql, and any that the options add.
        """
        session, options = self.generator.session, self.generator.options
        without_ids = snippet("COLUMNS(lambda name: name NOT IN ('antecedent', 'consequent'))")
        for confident in self.generator.confident_rules(itemsets):
            with session.scope() as outlasting:
                minimal = self._redundancy.non_redundant(confident) if self._redundancy else confident
                rules = build.select("rules", self.judge(minimal, self._steps), [without_ids])
                if options.top:
                    contenders = build.union_all("contenders", [kept, rules]) if kept else rules
                    kept = session.table(top.best_rules(session, contenders, self.generator.items.thresholds, options))
                else:
                    kept = session.append(kept, rules)
                outlasting.append(kept)
            if kept.rows > options.max_results:
                raise RuleOverflow(self.generator.itemsets)
        assert kept
        return kept

    def judge(self, rules: Relation, steps: Iterable[Step]) -> Relation:
        """Pass some rules through `min_lift`, and then through each of the steps."""
        if least := self.generator.options.min_lift:
            rules = build.select("with_lift", rules, where=snippet("lift >= $least", least=least))
        for step in steps:
            rules = step(self.generator.session.stored(rules))
        return rules

    def _all_steps(self) -> Iterator[Step]:
        """Yield the steps that the options ask for, the cheap ones first."""
        generator = self.generator
        session, items, itemsets, options = generator.session, generator.items, generator.itemsets, generator.options
        baseline = test = None
        if options.compares_with_chance:
            from sqlrules.rules import significance  # NumPy is slow to import

            baseline = significance.size_baseline(self._baskets, options.baseline, options.shape)
            test = significance.SignificanceTest(session, self.transactions.statistics, baseline, options)
        if test and not baseline:
            self.steps_on_counts = [*test.steps]
            yield from test.steps
        needs_productive = options.non_redundant and options.max_p is not None
        if baseline or needs_productive or options.customer:
            yield partial(with_ids, itemsets)
        if test and baseline:
            yield from test.steps
        if test and needs_productive:
            yield partial(test.productive, items=items, itemsets=itemsets)
        if options.customer:
            from sqlrules.rules.customers import with_customers

            yield partial(with_customers, session, baskets=self._baskets(), least=options.min_customers or 0)
