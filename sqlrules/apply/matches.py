"""`matches` lists the baskets that hold each rule's antecedent."""

from sqlrules.apply.baskets import BasketRequest, read_baskets
from sqlrules.apply.delivery import Destination
from sqlrules.apply.rules import index_rules, number_applicable_rules
from sqlrules.counting.matching import match
from sqlrules.db.render import Query, SqlFile
from sqlrules.store.stored import OpenResult

SQL = SqlFile("apply/matches")


def matches(result: OpenResult, request: BasketRequest, to: Destination) -> Query:
    """Return the query of each rule and basket that holds its antecedent, and whether the consequent is there too."""
    session = result.session
    numbered = number_applicable_rules(result, result.rules, read_baskets(result, request))
    trie, rule_nodes = index_rules(session, numbered.ids, "antecedent", "whole")
    chunks = match(session, numbered.baskets, trie)
    matched = to.collect(session, (SQL.query("matched", hits=chunk.hits, rule_nodes=rule_nodes) for chunk in chunks))
    return SQL.query("matches", matched=matched, baskets=numbered.baskets.baskets, rules=numbered.rules)
