"""Rules know the baskets that they were mined from, so a test on those would flatter them. This refuses it."""

from sqlrules.apply.baskets import BasketRequest, read_baskets
from sqlrules.db import types
from sqlrules.db.render import SqlFile, snippet
from sqlrules.errors import SqlRulesError
from sqlrules.masking import lacks_secret, masked
from sqlrules.sources.lines import Lines
from sqlrules.store.stored import OpenResult

SQL = SqlFile("recommending/unseen")

_TOLERATED_SHARE = 0.02  # such as a customer who bought the very same things in both periods


def check_unseen(result: OpenResult, request: BasketRequest, lines: Lines) -> None:
    """No keys are stored. The mined source is read again for them, and any other is known by its counts."""
    if request.source is None and lines.options.where == result.stored.run.options["where"]:
        raise _refusal("These are the very baskets that were mined")
    mined = _mined_again(result, request, lines)
    if mined:
        tested, seen = result.session.row(SQL.query("overlap", tested=lines.table, mined=mined.table))
        if not seen:
            return
        if _are_as_mined(result, mined):  # or else the source has changed, and they may have been added since
            if seen > tested * _TOLERATED_SHARE:
                raise _refusal(f"{seen:,} of these {tested:,} baskets were mined")
            result.session.note(f"{seen:,} of the {tested:,} baskets were mined, which flatters the rules a little.")
    if _are_as_mined(result, lines):
        raise _refusal("These are the very baskets that were mined")


def _mined_again(result: OpenResult, request: BasketRequest, lines: Lines) -> Lines | None:
    """What the run's source and options give now, if the lines have that source and such keys."""
    run = result.stored.run
    if request.source is not None and masked(lines.description) != masked(run.source):
        return None
    source = request.source if lacks_secret(run.source) else None
    try:
        mined = read_baskets(result, BasketRequest.of(source, {"where": run.options["where"]}))
    except SqlRulesError:  # it was a frame, or no longer has the columns
        return None
    return mined if all(mined.types[name] == lines.types[name] for name in ("segment", "basket")) else None


def _are_as_mined(result: OpenResult, lines: Lines) -> bool:
    """Whether there are as many baskets, and some of the result's itemsets have the same counts in them."""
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
