"""`revenue` sums the lines of the rules' items in the baskets that hold a whole rule, counting each line once."""

from sqlrules.apply.baskets import BasketRequest, read_baskets
from sqlrules.apply.delivery import Destination
from sqlrules.apply.rules import index_rules, number_rules
from sqlrules.counting.matching import match
from sqlrules.db.render import Query, SqlFile
from sqlrules.store.stored import OpenResult

SQL = SqlFile("apply/revenue")


def revenue(result: OpenResult, request: BasketRequest, to: Destination) -> Query:
    """Return the query of the baskets, lines and amount that the rules touch in each segment and group."""
    session = result.session
    numbered = number_rules(result, result.rules, read_baskets(result, request))
    baskets = numbered.baskets
    trie, rule_nodes = index_rules(session, numbered.ids, "whole")
    touched = None
    for chunk in match(session, baskets, trie):
        more = SQL.query("touched_items", hits=chunk.hits, rule_nodes=rule_nodes, nodes=trie.nodes)
        touched = session.append(touched, more)
    sums = session.table(
        SQL.query(
            "revenue",
            touched=SQL.query("touched_lines", touched=touched, items=baskets.items, lines=baskets.all_lines),
            lines=baskets.all_lines,
            baskets=baskets.baskets,
            groups=baskets.groups,
            segments=numbered.wanted.segments,
        )
    )
    to.check_fits(sums.rows)
    return SQL.query("in_order", sums=sums)
