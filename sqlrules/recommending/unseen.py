"""Refusing a backtest on the baskets that the rules were mined from, since that would flatter the rules."""

from sqlrules.apply.baskets import BasketRequest, read_baskets
from sqlrules.db import types
from sqlrules.db.render import SqlFile, snippet
from sqlrules.errors import SqlRulesError
from sqlrules.masking import lacks_secret, masked
from sqlrules.sources.lines import Lines
from sqlrules.store.stored import OpenResult

SQL = SqlFile("recommending/unseen")

# This share of the tested baskets may match mined ones, as when a customer buys the same things in both periods.
_TOLERATED_SHARE = 0.02


def check_unseen(result: OpenResult, request: BasketRequest, lines: Lines) -> None:
    """Raise an error if the baskets to test were mined, or add a note if only a few were.

    A result stores no basket keys, so the mined source is read again to find the overlap. Baskets from another source
    are recognised by having the stored counts.
    """
    if request.source is None and lines.options.where == result.stored.run.options["where"]:
        raise _refusal("These are the very baskets that were mined")
    mined = _mined_again(result, request, lines)
    if mined:
        tested, seen = result.session.row(SQL.query("overlap", tested=lines.table, mined=mined.table))
        if not seen:
            return
        if _are_as_mined(result, mined):  # In a source that has changed, the shared baskets may be newer than the run.
            if seen > tested * _TOLERATED_SHARE:
                raise _refusal(f"{seen:,} of these {tested:,} baskets were mined")
            result.session.note(f"{seen:,} of the {tested:,} baskets were mined, which flatters the rules a little.")
    if _are_as_mined(result, lines):
        raise _refusal("These are the very baskets that were mined")


def _mined_again(result: OpenResult, request: BasketRequest, lines: Lines) -> Lines | None:
    """Read the mined baskets again, with the run's source and options.

    Return None if `lines` come from another source or have other types of keys, or if the source cannot be read.
    """
    run = result.stored.run
    if request.source is not None and masked(lines.description) != masked(run.source):
        return None
    source = request.source if lacks_secret(run.source) else None
    try:
        mined = read_baskets(result, BasketRequest.of(source, {"where": run.options["where"]}))
    except SqlRulesError:  # The source was a frame, or no longer has the columns.
        return None
    return mined if all(mined.types[name] == lines.types[name] for name in ("segment", "basket")) else None


def _are_as_mined(result: OpenResult, lines: Lines) -> bool:
    """Tell whether the lines have as many baskets as the run had, and the same counts of its commonest itemsets."""
    session = result.session
    if session.value(SQL.query("total_baskets", lines=lines.table)) != result.stored.run.baskets:
        return False
    query = SQL.query(
        "same_counts",
        itemsets=result.stored.table("itemsets"),
        lines=lines.table,
        segment=result.segment,
        own_text=types.as_text(snippet("item"), result.item_type),
        line_text=types.as_text(snippet("item"), lines.types["item"]),
    )
    return bool(session.value(query))


def _refusal(what: str) -> SqlRulesError:
    return SqlRulesError(
        f"{what}, and rules always do well on those. Test on others: mine with a where such as "
        "\"sold_at < '2026-10-01'\", and give backtest the opposite where, or another source."
    )
