"""Open a source as a sales table: with the columns that the options leave open found, and a file's cells typed."""

from dataclasses import replace
from functools import partial
from typing import Any

from sqlrules.db import types
from sqlrules.db.session import Session
from sqlrules.sources.columns import finding
from sqlrules.sources.columns.sample import LocalSampler
from sqlrules.sources.nested import with_fields
from sqlrules.sources.opening import open_source
from sqlrules.sources.source import Source, among
from sqlrules.sources.wanted import WantedColumns


def open_sales(session: Session, source: object, wanted: WantedColumns) -> tuple[Source, WantedColumns, dict[str, Any]]:
    """Return the opened source, the job's columns with none left open, and those of them that were newly found."""
    opened = with_fields(session, open_source(session, source, with_candidates(wanted)), wanted)
    wanted, found = find_open_columns(session, opened, wanted)
    return finished(session, opened, wanted), wanted, found


def with_candidates(wanted: WantedColumns) -> WantedColumns:
    """Return what to read of a file or a frame while some columns are still to be found."""
    options = wanted.options
    to_find = [name for name in options.automatic if name not in ("basket", "item") or wanted.finds(name)]
    also = partial(finding.columns_to_look_at, to_find)
    return replace(wanted, options=options.without(options.automatic), also=also)


def find_open_columns(session: Session, source: Source, wanted: WantedColumns) -> tuple[WantedColumns, dict[str, Any]]:
    """Return the job's columns with the open ones filled in, and those that were newly found."""
    options = wanted.options
    to_find = _findable(source, wanted)
    options = options.without(name for name in options.automatic if name not in to_find)
    options, found = finding.find_columns(LocalSampler(session, source), options, to_find)
    return replace(wanted, options=options), found


def finished(session: Session, source: Source, wanted: WantedColumns) -> Source:
    """Return a file with its stray rows gone and its columns typed, and any other source as it is."""
    if source.cells is None:
        return source
    from sqlrules.sources.files.opening import finish_file  # Only a file needs these modules.

    return finish_file(session, source, wanted)


def _findable(source: Source, wanted: WantedColumns) -> list[str]:
    """Return the automatic options that can be found in a source of this shape."""
    options = wanted.options
    if source.of_baskets or wanted.across_columns:
        return []
    if options.split or options.shape == "baskets" or _holds_whole_baskets(source, options.item):
        # A row is a whole basket, so it needs no key, and no quantity of a line stands on it.
        return [name for name in options.automatic if name in ("customer", "time")]
    # A row that held a list of records is a basket, unless a key is named.
    return [name for name in options.automatic if name != "basket" or not source.unnested]


def _holds_whole_baskets(source: Source, item: tuple[str, ...]) -> bool:
    """Return whether the items stand in a list on each row, or seem to have a true/false column each."""
    if item:
        return any(source.columns[name].id in types.LISTS for name in among(source.names, item))
    kinds = {name: source.columns[name].id for name in source.names}
    if finding.is_suggested("item", [name for name, kind in kinds.items() if kind not in types.NESTED]):
        return False
    return not types.LISTS.isdisjoint(kinds.values()) or 2 * list(kinds.values()).count("boolean") > len(kinds)
