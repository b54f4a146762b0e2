"""One mining run, stage by stage: lines, counts, itemsets, rules, and the stored result."""

from dataclasses import dataclass

from sqlrules import notes
from sqlrules.db.render import snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.errors import SqlRulesError
from sqlrules.itemsets import condense
from sqlrules.itemsets.advice import explain_overflow
from sqlrules.itemsets.census import Census, all_distinct, take_census
from sqlrules.itemsets.encode import Encoded, encode
from sqlrules.itemsets.limits import ENDLESS, Limits, Overflow
from sqlrules.itemsets.named_items import NamedItems, find_named_items
from sqlrules.itemsets.planner import Found, find_itemsets
from sqlrules.itemsets.thresholds import thresholds
from sqlrules.options import Kind, Options
from sqlrules.rules import top
from sqlrules.rules.select import select_rules
from sqlrules.sources.lines import read_lines
from sqlrules.sources.opening import is_spark_frame
from sqlrules.store import contents, kinds, publish
from sqlrules.store.places import Inventory
from sqlrules.store.stored import Stored, read_stored


@dataclass(frozen=True)
class _Search:
    encoded: Encoded
    found: Found
    rules: Scratch | None


def run(session: Session, kind: Kind, source: object, into: str, options: Options) -> Stored:
    given = [name for name, value in vars(options).items() if value not in (None, ())]
    claim = publish.claim(session, into, kinds.KINDS[kind].layout(given))
    with session.transaction():  # every count comes from one snapshot of the source
        if is_spark_frame(source):
            from sqlrules.spark.run import on_cluster  # only now is pyspark sure to be there

            mined = on_cluster(session, source, options, lambda census: _mine(session, kind, census, options))
        else:
            lines = read_lines(session, source, options, columns={"across": options.across, "labels": options.labels})
            mined = _mine(session, kind, take_census(session, lines), options)
    publish.publish(session, claim, mined)
    return read_stored(session, Inventory(session), claim.place)


def _mine(session: Session, kind: Kind, census: Census, options: Options) -> dict[str, publish.Contents]:
    named = find_named_items(session, census, options)
    if options.min_support == "auto":
        search = _search_until_certain(session, census, named, options)
    else:
        search = _search(session, kind, census, thresholds(session, census, options), named, options)
    itemsets = search.found.itemsets
    if kind == "itemsets":
        itemsets = condense.wanted_itemsets(session, search.encoded, itemsets, named, options)
    notes.add_notes(session, search.encoded, itemsets, search.rules, options)
    return contents.gather(session, search.encoded, itemsets, search.rules, search.found.engine, options)


def _search(
    session: Session, kind: Kind, census: Census, segments: Scratch, named: NamedItems, options: Options
) -> _Search:
    encoded = encode(session, census, segments, named)
    spare = condense.spare_length(options)
    limits = Limits(min(ENDLESS, (options.longest_rule or ENDLESS) + spare), options.max_results)
    try:
        found = find_itemsets(session, encoded, limits, options.engine)
    except Overflow as overflow:
        raise explain_overflow(session, encoded, named, limits, kind, options, overflow) from None
    # Subsets are looked up by key, which is exact as long as no two frequent itemsets share one.
    if kind == "rules" or options.keep != "all" or found.engine == "apriori":
        _check_distinct(session, found.itemsets, "key", "itemsets")
    if kind == "itemsets":
        return _Search(encoded, found, None)
    rules = select_rules(session, encoded, found.itemsets, named, options)
    _check_distinct(session, rules, "xor(rule_id, segment_no)", "rules")
    return _Search(encoded, found, rules)


def _search_until_certain(session: Session, census: Census, named: NamedItems, options: Options) -> _Search:
    segments = top.first_thresholds(session, census, options)
    while True:
        search = _search(session, "rules", census, segments, named, options)
        assert search.rules
        lowered = top.lower_thresholds(session, segments, search.rules, options)
        if lowered is None:
            return search
        session.drop(search.found.itemsets, search.rules)
        segments = lowered


def _check_distinct(session: Session, table: Scratch, key: str, what: str) -> None:
    if not all_distinct(session, table, snippet(key)):
        raise SqlRulesError(
            f"Two different {what} have the same 63-bit id, so nothing was stored. Either two items read "
            "the same as text, or this is a very rare coincidence that a higher threshold or `exclude` avoids."
        )
