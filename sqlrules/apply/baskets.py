"""Read the baskets to apply rules to, with the source and options of the run unless the caller overrides them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from sqlrules import checks
from sqlrules.db import user_sql
from sqlrules.db.catalog import TEMP, Catalog
from sqlrules.db.render import snippet
from sqlrules.errors import SqlRulesError, listing
from sqlrules.masking import lacks_secret
from sqlrules.options.source import SourceOptions
from sqlrules.sources.lines import Lines, no_baskets, read_lines
from sqlrules.sources.opening import check_given, gather, is_file_of_cells, query_needs_tables
from sqlrules.sources.query_files import as_mined
from sqlrules.sources.source import MissingColumn, loose_name
from sqlrules.store.stored import OpenResult

_OPTIONS = list(SourceOptions.declared())


@dataclass(frozen=True)
class BasketRequest:
    """A caller's choice of baskets: a source, overrides of the run's options, and the `by` and `amount` expressions."""

    source: object  # None stands for the source that was mined.
    overrides: Mapping[str, Any]  # A value of None takes an inherited option away.
    by: str | None
    amount: str | None
    # This is true if the answer replaces a table, which a source without baskets must not empty.
    needs_baskets: bool = False

    @classmethod
    def of(cls, source: object, arguments: Mapping[str, Any], takes: Collection[str] = ()) -> Self:
        """Build a request from a method's arguments: source options, and `by` and `amount` if `takes` names them."""
        overrides = dict(arguments)
        by, amount = (
            checks.optional(checks.text, name, overrides.pop(name, None)) if name in takes else None
            for name in ("by", "amount")
        )
        if unknown := [name for name in overrides if name not in _OPTIONS]:
            raise SqlRulesError(
                f"{listing(unknown)} is no option of a source; those are {listing(_OPTIONS)}. "
                "To choose among the rules, use filter."
            )
        return cls(gather(source), overrides, by, amount)

    def given(self, inherited: set[str]) -> set[str]:
        """Return the names of the options in force for this request, which decide the columns of the answer."""
        taken_away = {name for name, value in self.overrides.items() if value is None}
        return inherited - taken_away | {name for name in ("by", "amount") if getattr(self, name)}


def read_baskets(
    result: OpenResult, request: BasketRequest, of_basket: Collection[str] = (), subsets: Mapping[str, str] = {}
) -> Lines:
    """Read the requested baskets as lines, with `by`, `amount` and the columns `of_basket` if they were asked for."""
    stored = result.stored
    inherited = {
        name: value for name, value in _inherited(stored.run.options, request).items() if name not in request.overrides
    }
    for name in _OPTIONS:
        if lacks_secret(inherited.get(name)):
            raise SqlRulesError(f"The run's {name} held a password or a token, which was not stored. Pass it again.")
    options = _with_automatic(SourceOptions.of({**inherited, **request.overrides}), inherited, request, of_basket)
    if stored.segmented and not options.segment:
        raise SqlRulesError("These rules were mined by segment, so segment must name the column that holds it.")
    if options.segment and not stored.segmented:
        raise SqlRulesError("These rules were not mined by segment. To count groups apart, use evaluate with by.")
    source = request.source
    if source is None:
        source = as_mined(result.session, _mined_source(result), stored.run.source_files)
    options.check_fit_for_shape()
    check_given(source, SourceOptions.of(request.overrides))
    try:
        expressions = {"by": request.by, "amount": request.amount}
        lines = read_lines(result.session, source, options, {}, expressions, subsets, of_basket)
    except MissingColumn as error:
        if error.option not in _OPTIONS or not inherited.get(error.option):
            raise
        drop = (
            ""
            if error.option == "segment"
            else f", or take it away with {error.option}=None (--without {error.option})"
        )
        raise SqlRulesError(f"{error} The option was inherited from the run: override it{drop}.") from error
    if request.needs_baskets and not subsets and _is_empty(result, lines):  # `compare` reports an empty subset.
        raise no_baskets(options)
    return lines


def _is_empty(result: OpenResult, lines: Lines) -> bool:
    return not result.session.run(snippet("SELECT 1 FROM $lines LIMIT 1", lines=lines.table))


def _inherited(mined: dict[str, Any], request: BasketRequest) -> dict[str, Any]:
    """Return the run's options, with None for those that do not suit the request's source, shape or basket key."""
    dropped = [] if request.source is None else ["where"]
    shape = mined["shape"] or "lines"
    asked = request.overrides.get("shape") or ("lines" if request.overrides.get("item") else shape)
    if asked != shape:
        dropped += ["shape", "item", "split", "header", "columns", "bins", "present"]
        if asked == "baskets" and is_file_of_cells(request.source):
            dropped += ["basket"]  # Such a file has no header, unless the call names a column.
    if "basket" in request.overrides and _key(request.overrides["basket"]) != _key(mined["basket"]):
        dropped += ["max_basket_size", "weight"]  # A limit on an invoice's size does not suit a customer's.
    return mined | dict.fromkeys(dropped)


def _with_automatic(
    options: SourceOptions, inherited: dict[str, Any], request: BasketRequest, of_basket: Collection[str]
) -> SourceOptions:
    """Return the options with those marked as automatic that the source may lack, and is then searched for.

    They are the ones that the run found, and a buyer or a time that only returns would use. What the run looked for in
    vain is looked for again in another source only.
    """
    unused = [name for name in ("customer", "time") if inherited.get(name) and name not in of_basket]
    found = [name for name in inherited["automatic"] if inherited.get(name) or request.source is not None]
    automatic = [name for name in (*found, *unused) if name not in request.overrides]
    return replace(options, automatic=tuple(dict.fromkeys([*options.automatic, *automatic])))


def _key(basket: object) -> set[str]:
    return set(map(loose_name, checks.names("basket", basket or ())))


def _mined_source(result: OpenResult) -> str:
    """Return the mined source, named so that it is still found if its database is attached to another one."""
    source, (database, schema) = result.stored.run.source, result.stored.place.schema
    if not source:
        raise SqlRulesError("The run table no longer says what was mined. Pass it as source.")
    if source.startswith("<") and source.endswith(">"):
        raise SqlRulesError(f"These rules were mined from {source}, which cannot be read again. Pass it as source.")
    if lacks_secret(source):
        raise SqlRulesError(
            "These rules were mined from a source with a password or a token in it, which was not stored, so it "
            "cannot be read again. Pass it as source. To avoid this, keep the password in an ATTACH or a CREATE SECRET."
        )
    catalog = Catalog(result.session)
    at_home = database in (TEMP[0], catalog.searched[0][0])
    if user_sql.is_query(source):
        if not at_home and query_needs_tables(source):
            raise SqlRulesError(
                f"These rules were mined from a query, whose tables may mean others outside the database "
                f"{database!r}. USE that database, or pass source. The query was: {source}"
            )
        return source
    *qualifiers, name = user_sql.name_parts(source)
    if len(qualifiers) == 2 and catalog.schemas_named(qualifiers):
        return source
    likely = [each for each in catalog.searched if each[0] == database] + [(database, "main"), (database, schema)]
    for each in catalog.schemas_named([database, qualifiers[-1]]) if qualifiers else likely:
        if entry := catalog.at(each, name):
            return source if catalog.candidates(source)[:1] == [entry] else entry.table.quoted
    return source
