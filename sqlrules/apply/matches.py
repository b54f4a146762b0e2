"""`matches`: each basket that holds a rule's antecedent."""

from sqlrules.apply.baskets import Request, read_baskets
from sqlrules.apply.delivery import Answer, Destination
from sqlrules.apply.encode import encode
from sqlrules.apply.matching import match
from sqlrules.apply.trie import build_trie
from sqlrules.db.render import sql
from sqlrules.store.stored import Reading

_ABOUT = "Each basket that holds a rule's antecedent."
_COLUMNS = {
    "basket": "The basket's key. It appears once for each rule that it meets, so amounts do not add up across rules.",
    "complete": "Whether the basket holds all of the consequent too.",
}


def matches(reading: Reading, request: Request, to: Destination) -> Answer:
    session, lines = reading.session, read_baskets(reading, request)
    encoded = encode(reading, reading.main, lines)
    trie = build_trie(session, encoded, ["antecedent", "whole"])
    chunks = match(session, encoded, trie)
    found = to.gather(session, (sql("apply/matched", hits=chunk.hits, ends=trie.ends) for chunk in chunks))
    query = sql(
        "apply/matches", segment=reading.segment_column, found=found, baskets=encoded.baskets, rules=encoded.rules
    )
    return Answer(query, _ABOUT, _COLUMNS)
