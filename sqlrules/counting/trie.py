"""The itemsets to look for, as a trie. Each path starts at its rarest item, so few baskets enter it."""

from dataclasses import dataclass

from sqlrules.db.render import Relation, SqlFile
from sqlrules.db.session import Scratch, Session

SQL = SqlFile("counting/trie")


@dataclass(frozen=True)
class Trie:
    """The tables of a trie, in which each node stands for a prefix of an itemset."""

    nodes: Scratch  # Columns: node, ids.
    edges: Scratch  # Columns: depth, parent, id, node.
    ends: Scratch  # Columns: owner, part, node (at which the itemset's path ends).
    depth: int


def build_trie(session: Session, members: Relation) -> Trie:
    """Build the trie from a row (owner, part, id) for each item of each itemset.

    An owner, such as a rule, may have several itemsets, which are its parts.
    """
    session.report("Indexing the itemsets")
    itemsets = session.table(SQL.query("itemsets", members=members))
    nodes = session.table(SQL.query("nodes", itemsets=itemsets))
    edges = session.table(SQL.query("edges", nodes=nodes))
    ends = session.table(SQL.query("ends", itemsets=itemsets, nodes=nodes))
    session.drop(itemsets)
    return Trie(nodes, edges, ends, session.value(SQL.query("depth", edges=edges)))
