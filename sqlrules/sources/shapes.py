"""Work out, for each shape of source, the SQL that gives a row's basket and its item or list of items."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain

import duckdb
from duckdb.sqltypes import BIGINT, VARCHAR, DuckDBPyType

from sqlrules.db import build, types, user_sql
from sqlrules.db.render import Query, Relation, Sql, SqlFile, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing
from sqlrules.options.source import SourceOptions
from sqlrules.sources import item_lists, onehot, pivots, split, weights, wide
from sqlrules.sources.source import ITEMS, POSITION, Source, SourceColumn, fields_of, item_text
from sqlrules.sources.wanted import WantedColumns

SQL = SqlFile("sources/shapes")

OTHER_SHAPES = (
    "If a row is a whole basket, give its shape (--shape): 'baskets' for a list of items without a header, "
    "'onehot' for a true/false column per item, or 'wide' for a record of attributes. "
    "If one cell holds it as text, name that as item, and its separator with split."
)
_FEWEST_KEYS = 4


@dataclass(frozen=True)
class Shaped:
    """A source, with the SQL expressions that give the basket and the item of each of its rows."""

    source: Source
    options: SourceOptions  # These are the user's options, with any bin edges computed from the data.
    basket: Sql
    item: Sql
    item_type: DuckDBPyType
    spread: bool  # This is true if `item` unnests a list, so that a row becomes several lines.

    def per_item(self, option: str, value: Sql, kind: DuckDBPyType) -> tuple[Sql, DuckDBPyType]:
        """Return the SQL and type of a value that belongs to one item, such as its label.

        If a row holds a list of items, the value must be a list too, and is unnested beside them.
        """
        if not self.spread:
            return value, kind
        if self.options.shape in ("onehot", "wide") or kind.id not in types.LISTS:
            raise SqlRulesError(
                f"{option} needs a value for each item, but a row of this source holds many items. "
                "Use a source with one item per row, or a list column beside a list column of items."
            )
        return SQL.expression("unnested", items=value, basket=self.basket), types.member(kind)

    def value(self, session: Session, option: str, given: str, wanted: WantedColumns) -> tuple[Sql, DuckDBPyType]:
        """Return the SQL and type of the column that an option names, or of the formula that it gives instead."""
        if given in wanted.formulas(self.source.names):
            return self.expression(session, option, given)
        column = self.source.column(option, given)
        return column.sql, column.type

    def expression(self, session: Session, option: str, code: str) -> tuple[Sql, DuckDBPyType]:
        """Check the user's SQL for an option against the source, and return it with its type."""
        with _with_doubts(self.source):
            value, kind = user_sql.expression(session, option, code, self.source.table)
            if option == "amount":
                # A row's one amount would count many times if it were repeated for each of the row's items.
                value, kind = self.per_item(option, value, kind)
                if kind.id not in types.NUMBERS:
                    raise SqlRulesError(f"amount must be a number, but {code} gives {kind}. Cast it.")
        return value, kind


def read_shape(session: Session, source: Source, wanted: WantedColumns) -> Shaped:
    """Find the basket and the item of a source's rows, from the options and the types of the columns."""
    options = wanted.options
    if source.of_baskets:
        return _from_list(session, source, options, identifier("basket"), identifier("items"), source.columns["items"])
    if wanted.across_columns:
        return _from_columns(session, source, wanted)
    item, kind = _item(source, options)
    if kind.id in types.LISTS:
        source, basket = _keyed(session, source, options)
        return _from_list(session, source, options, basket, item, kind)
    if source.unnested:
        source, basket = _keyed(session, source, options)
        return Shaped(source, options, basket, item, kind, spread=False)
    if options.shape == "baskets" or not options.basket:
        raise SqlRulesError(
            f"{listing(options.item)} holds no list, so use shape='lines', and name the column that says which basket "
            f"a row belongs to, with basket (--basket). The columns are {listing(source.names)}. {OTHER_SHAPES}"
        )
    return Shaped(source, options, _basket_key(source, options), item, kind, spread=False)


def where(session: Session, source: Source, options: SourceOptions) -> Sql:
    """Return the option `where` as a checked clause."""
    with _with_doubts(source):
        return user_sql.row_filter(session, "where", options.where, source.table) if options.where else snippet("")


def condition(session: Session, source: Source, option: str, code: str) -> Sql:
    """Check a user's condition against the source, and return its SQL."""
    with _with_doubts(source):
        return user_sql.condition(session, option, code, source.table)


def numbered(rows: Relation) -> Query:
    """Return the rows with a column of their positions, which serves as the basket key if the user names none."""
    return SQL.query("numbered", source=rows, position=identifier(POSITION))


def _item(source: Source, options: SourceOptions) -> tuple[Sql, DuckDBPyType]:
    """Return the SQL and type of a row's item, or of the list of its items."""
    first, *others = [source.column("item", name) for name in options.item] or [_only_column(source, options)]
    _refuse_records(first)
    if others:
        if lists := [each.name for each in (first, *others) if each.type.id in types.LISTS]:
            raise SqlRulesError(f"item joins the values of several columns, so {listing(lists)} cannot be a list.")
        texts = [item_text(each.sql, each.type) for each in (first, *others)]
        return reduce(lambda left, right: snippet("$left || '/' || $right", left=left, right=right), texts), VARCHAR
    if options.split and first.type.id not in types.LISTS:
        return _split(first, options.split), duckdb.list_type(VARCHAR)
    return first.sql, first.type


def _refuse_records(column: SourceColumn) -> None:
    """Refuse a list of records as items, because a quantity or a price in them would make one product many items."""
    fields = [f"{column.name}.{name}" for name in fields_of(column.type) if name]
    if fields and column.type.id in types.LISTS:
        raise SqlRulesError(
            f"{column.name!r} holds whole records. Name the field that identifies the item, with item (--item). "
            f"The fields are {listing(fields)}."
        )


def _only_column(source: Source, options: SourceOptions) -> SourceColumn:
    columns = list(map(source.as_name, source.names))
    if len(columns) == 1 and (options.split or columns[0].type.id in types.LISTS):
        return columns[0]
    flags = sum(column.type.id == "boolean" for column in columns)
    advice = "These look like one column per item: use shape='onehot'." if 2 * flags > len(columns) else OTHER_SHAPES
    raise SqlRulesError(
        f"Name the column that holds the items, with item (--item). The columns are {listing(source.names)}. {advice}"
    )


def _split(column: SourceColumn, separator: str) -> Sql:
    return split.items(item_text(column.sql, column.type), separator)


def _from_list(
    session: Session, source: Source, options: SourceOptions, basket: Sql, items: Sql, kind: DuckDBPyType
) -> Shaped:
    if source.can_be_checked and options.shape not in ("onehot", "wide"):
        first_rows = session.run(SQL.query("first_baskets", source=source.table, items=items))
        baskets = [each for (each,) in first_rows if each]
        if types.member(kind) == VARCHAR and (mark := item_lists.padding(baskets)):
            session.note(f"{mark!r} only fills the ends of the lists, and is no item.")
            items = SQL.expression("without_padding", items=items, mark=mark)
        elif options.split or options.shape == "baskets" or source.of_baskets:
            _check_are_baskets(session, baskets, options)
    item = SQL.expression("unnested", items=items, basket=basket)
    return Shaped(source, options, basket, item, types.member(kind), spread=True)


def _check_are_baskets(session: Session, baskets: list[list[str]], options: SourceOptions) -> None:
    """Check whether the first lists only look like baskets.

    Refuse one-hot marks and records, and add a note if the separator seems wrong or the first item seems a key.
    """
    counts, sizes = Counter(chain(*baskets)), set(map(len, baskets))
    if set(counts) == {"0", "1"} and len(sizes) == 1 and min(len(baskets), *sizes) > 2:
        raise SqlRulesError(
            "The rows hold marks of 0 and 1, not items. Use shape='onehot', on a frame, a NumPy matrix or a file. "
            "A file may also need header=False, or delimiter='space'."
        )
    if options.split and baskets and all(re.match(r"""\{?["'][^"']+["']:""", each[0]) for each in baskets):
        raise SqlRulesError("The cells hold records. Make lists in a SELECT: items->>'$[*].name' or json_keys(items).")
    item_lists.refuse_quantities(baskets)
    item_lists.refuse_named_cells(baskets)
    if options.split and sizes == {1} and (advice := split.advise_split(list(counts))[0]):
        session.note(advice)
    is_keyed = len(baskets) >= _FEWEST_KEYS and all(len(each) > 1 and counts[each[0]] == 1 for each in baskets)
    if (
        is_keyed
        and max(counts.values()) > 1
        and options.shape
        and not (options.basket or options.item or options.columns)
    ):
        session.note(
            f"The first item differs in every basket, as a key does: {baskets[-1][0]!r}. If it is one, name its "
            "column with basket; in a file without a header, with basket='1' and header=False."
        )


def _from_columns(session: Session, source: Source, wanted: WantedColumns) -> Shaped:
    options, kind = wanted.options, duckdb.list_type(VARCHAR)
    source, basket = _keyed(session, source, options)
    for name in () if ITEMS in source.columns else options.columns:
        source.column("columns", name)
    columns = list(map(source.as_name, wanted.item_columns(source.names)))
    if not columns and ITEMS not in source.columns:
        raise SqlRulesError(f"The source has no column left for items: it has only {listing(source.names)}.")
    if options.shape == "onehot":
        items = onehot.items(session, source, columns, options)
        if source.can_be_checked and ITEMS not in source.columns and user_sql.is_repeatable(options.where or "true"):
            checked = SQL.query("kept_rows", source=source.table, where=where(session, source, options))
            pivots.refuse_totals(session, session.view(checked), columns, basket, options)
    elif options.shape == "wide":
        chosen = condition(session, source, "where", options.where) if options.where else True
        kept = build.all_of([chosen, snippet("$basket IS NOT NULL", basket=basket)])
        # A view is used because the name of a WITH step could hide a table that the user's condition reads.
        rows = session.view(build.select("kept_rows", source.table, where=kept))
        options = wide.with_edges(session, source, options, rows, weights.column(source, options))
        items = wide.items(source, columns, options)
    elif ITEMS in source.columns:
        items = identifier(ITEMS)
    elif len(lists := [column for column in columns if column.type.id in types.LISTS]) == 1:
        _refuse_records(lists[0])
        items, kind = lists[0].sql, lists[0].type
    elif options.split:
        items = snippet("flatten($lists)", lists=build.array(_split(column, options.split) for column in columns))
    else:
        items, kind = _cells(columns)
    return _from_list(session, source, options, basket, items, kind)


def _cells(columns: list[SourceColumn]) -> tuple[Sql, DuckDBPyType]:
    """Return the SQL and type of a row's list of items, where each cell holds one item: item_1, item_2 and so on."""
    kinds = {str(kind): kind for kind in (types.plain(column.type) for column in columns)}
    kind = next(iter(kinds.values()))
    # In a frame, padding with NaN turns some columns of whole numbers into floats.
    if len(kinds) > 1 and all(each.id in types.NUMBERS for each in kinds.values()):
        return build.array(item_text(column.sql, column.type) for column in columns), duckdb.list_type(VARCHAR)
    if len(kinds) > 1 or kind.id in {"boolean", *types.LISTS}:
        raise SqlRulesError(
            f"With shape='baskets' every cell is an item, but the columns are of the types {listing(kinds)}. Name the "
            "item columns with `columns`, or use shape='lines' (one item a row), 'onehot' (true/false) or 'wide'."
        )
    cell = "nullif($cell, '')" if kind == VARCHAR else "$cell"
    return build.array(snippet(cell, cell=column.exact) for column in columns), duckdb.list_type(kind)


def _keyed(session: Session, source: Source, options: SourceOptions) -> tuple[Source, Sql]:
    """Return the source and the SQL of its basket key. If no key is named, the source gains row numbers as its key."""
    if options.basket:
        return source, _basket_key(source, options)
    if POSITION not in source.columns:
        table = session.view(numbered(source.table))
        source = replace(source, table=table, columns={**source.columns, POSITION: BIGINT})
    return source, identifier(POSITION)


def _basket_key(source: Source, options: SourceOptions) -> Sql:
    parts = list({part.name: part for part in (source.column("basket", n) for n in options.basket)}.values())
    if len(parts) == 1:
        return parts[0].exact
    return snippet(
        "CASE WHEN $complete THEN $key END",
        complete=build.all_of(snippet("$part IS NOT NULL", part=part.sql) for part in parts),
        key=build.struct({part.name: part.exact for part in parts}),
    )


@contextmanager
def _with_doubts(source: Source) -> Iterator[None]:
    """Add to an error in the user's SQL the reasons why columns of the file stayed text.

    The cause of such an error is often one stray value in a column of numbers.
    """
    try:
        yield
    except SqlRulesError as error:
        if not source.doubts:
            raise
        raise SqlRulesError("\n".join([str(error), *source.doubts.values()])) from error
