"""The itemsets to look for in baskets, as a trie. Each path starts at its rarest item, so few baskets enter it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sqlrules.apply.encode import Encoded
from sqlrules.db.render import identifier, joined, snippet, sql
from sqlrules.db.session import Scratch, Session

Side = Literal["antecedent", "consequent", "whole"]

_ITEMS_OF = {"antecedent": "NOT is_consequent", "consequent": "is_consequent", "whole": "true"}


@dataclass(frozen=True)
class Trie:
    paths: Scratch  # node, ids
    edges: Scratch  # depth, parent, id, node
    ends: Scratch  # rule_no, and for each side the node where its path ends: antecedent_node, ...
    depth: int


def build_trie(session: Session, encoded: Encoded, sides: Sequence[Side]) -> Trie:
    session.report("Indexing the rules")
    names = [snippet(side) for side in sides]
    lists = [
        snippet("list_sort(list(id) FILTER ($held), 'ASC') AS $side", held=snippet(_ITEMS_OF[side]), side=snippet(side))
        for side in sides
    ]
    sets = session.table(
        "sets", snippet("SELECT rule_no, $lists FROM $parts GROUP BY rule_no", lists=lists, parts=encoded.parts)
    )
    wanted = joined("UNION", (snippet("SELECT $side AS ids FROM $sets", side=side, sets=sets) for side in names))
    paths = session.table("paths", sql("apply/paths", wanted=wanted))
    edges = session.table("edges", sql("apply/edges", paths=paths))
    nodes = [
        snippet("$path.node AS $name", path=identifier(f"{side}_path"), name=identifier(f"{side}_node"))
        for side in sides
    ]
    lookups = [
        snippet(
            "JOIN $paths AS $path ON $path.ids = $side",
            paths=paths,
            path=identifier(f"{side}_path"),
            side=snippet(side),
        )
        for side in sides
    ]
    ends = session.table(
        "ends",
        snippet("SELECT rule_no, $nodes FROM $sets $lookups", nodes=nodes, sets=sets, lookups=joined("", lookups)),
    )
    session.drop(sets)
    return Trie(paths, edges, ends, session.value(snippet("SELECT coalesce(max(depth), 0) FROM $edges", edges=edges)))
