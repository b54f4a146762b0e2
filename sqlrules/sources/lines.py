"""Turn any source into lines, so that no later stage needs to know what kind of source it was."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import build, types, user_sql
from sqlrules.db.render import Query, Sql, SqlFile, Table, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, counted
from sqlrules.options.source import SourceOptions
from sqlrules.sources import attributes, first_lines, hierarchy, rounded_keys, shapes, typed_columns, weights
from sqlrules.sources.columns import finding
from sqlrules.sources.returns import Returns, without_returns
from sqlrules.sources.sales import open_sales
from sqlrules.sources.source import Source, buyer, item_text
from sqlrules.sources.wanted import WantedColumns

SQL = SqlFile("sources/lines")


@dataclass(frozen=True)
class Lines:
    """A source as a table with one row for each item of a basket, including repeated and NULL items.

    A basket is a distinct (`segment`, `basket`). Without the option `segment` that column is NULL, and without the
    option `weight` every weight is 1. Text is compared by its bytes.
    """

    table: Table  # Columns: segment, basket, item, weight, and any others that the caller asked for.
    types: dict[str, DuckDBPyType]
    rows: Table  # These are the rows that meet `where`, and are purchases, before any other row is left out.
    # With `levels`, this query gives (segment, item, other) for each two items or ancestors on one source row.
    same_row_pairs: Query | None
    options: SourceOptions  # These are the user's options, with the columns and bin edges that the data decided.
    description: str
    source: Source
    returns: Returns
    large_baskets: int  # So many baskets were left out by `max_basket_size`.

    @property
    def segmented(self) -> bool:
        return self.options.segment is not None

    @property
    def weighted(self) -> bool:
        return self.options.weight is not None


def read_lines(
    session: Session,
    source: object,
    options: SourceOptions,
    columns: Mapping[str, str | None] = {},
    expressions: Mapping[str, str | None] = {},
    subsets: Mapping[str, str] = {},
    of_basket: Collection[str] = (),
) -> Lines:
    """Open a source, apply the reading options and return its lines.

    `columns` and `expressions` add columns to the lines: each maps an option's name to a column of the source, or to
    SQL on its rows. `of_basket` asks for the columns "customer" and "time", where the source has them.

    `subsets` maps names to conditions, which may overlap. Each subset becomes a group in the column `by`, and rows that
    are in no subset are left out.
    """
    opened, wanted, found = open_sales(session, source, WantedColumns(options, columns, {**expressions, **subsets}))
    shaped = shapes.read_shape(session, opened, wanted)
    opened, options = shaped.source, shaped.options
    if opened.repeatable:  # The check reads the source again, and a user's query must run only once.
        first_lines.note_unfilled(session, opened.table, wanted)
    levels = {
        level.name: shaped.per_item("levels", level.sql, level.type)
        for level in (opened.column("levels", name) for name in options.levels)
    }
    ancestors = hierarchy.ancestor_columns(levels)
    facts = attributes.attribute_columns(opened, options.attributes)
    has_added_items = bool(levels or facts)
    named = {option: shaped.value(session, option, name, wanted) for option, name in columns.items() if name}
    of_item = {option: shaped.per_item(option, *each) for option, each in named.items()}
    computed = {option: shaped.expression(session, option, code) for option, code in expressions.items() if code}
    carried = {option: types.exact(*each) for option, each in (of_item | computed).items()} | ancestors | facts
    carried |= _sale_columns(shaped, of_basket)
    if subsets:
        carried = {"by": snippet("false"), **carried, "subsets": _subsets_of_row(session, opened, subsets)}
    query = SQL.query(
        "rows",
        source=opened.table,
        segment=types.exact(*shaped.value(session, "segment", options.segment, wanted)) if options.segment else None,
        basket=shaped.basket,
        item=(item_text if has_added_items else types.exact)(shaped.item, shaped.item_type),
        weight=weights.column(opened, options),
        carried=[build.aliased(value, name) for name, value in carried.items()],
        where=shapes.where(session, opened, options),
    )
    # Counting reads the lines more than once, so anything that could differ between reads is stored.
    repeatable = opened.repeatable and not shaped.spread and all(map(user_sql.is_repeatable, wanted.code(opened.names)))
    rows = session.view(query) if repeatable else session.table(query)
    rounded_keys.refuse(session, rows, options)
    rows, returns = without_returns(session, rows, options) if options.quantity else (rows, Returns())
    if told := f"{finding.described(found)} {returns}".strip():
        session.note(told)
    rows = _with_buyer_and_time(session, rows, options, of_basket)
    rows = session.view(SQL.query("in_subsets", rows=rows)) if subsets else rows

    lines = session.view(SQL.query("lines", rows=rows))
    if options.weight:
        lines = weights.checked(session, lines, options.weight)
    if options.ignore_case and (has_added_items or types.plain(shaped.item_type).id == "varchar"):
        for column in ("item", *ancestors, *facts):
            lines = _with_one_spelling(session, lines, identifier(column))
    large_baskets = 0
    if options.max_basket_size:
        lines, large_baskets = _without_large_baskets(session, lines, options.max_basket_size, grouped="by" in carried)
    if "amount" in computed:
        lines = _with_finite_amounts(session, lines)
    lines, same_row_pairs = hierarchy.with_ancestors(session, lines, len(levels)) if has_added_items else (lines, None)
    lines = attributes.with_attributes(session, lines, facts) if facts else lines
    kinds = session.columns(lines)
    return Lines(lines, kinds, rows, same_row_pairs, options, opened.description, opened, returns, large_baskets)


def no_baskets(options: SourceOptions) -> SqlRulesError:
    """Return the error for a source without baskets, whose empty result must not replace a stored one."""
    given = [f"`{name}`" for name in ("where", "max_basket_size", "weight", "present") if getattr(options, name)]
    culprit = f" that is left by {' and '.join(given)}" if given else ""
    return SqlRulesError(
        f"There is no basket: the source has no row{culprit} with both a basket and an item. "
        "Nothing was written, and any earlier result stays as it was."
    )


def _sale_columns(shaped: shapes.Shaped, of_basket: Collection[str]) -> dict[str, Sql]:
    """Return the quantity, the buyer and the time as the source has them, if returns or the caller need them."""
    source, options, columns = shaped.source, shaped.options, {}
    if options.quantity:
        quantity = source.column("quantity", options.quantity)
        is_list = quantity.type.id in types.LISTS
        columns["quantity"] = shaped.per_item("quantity", quantity.sql, quantity.type)[0] if is_list else quantity.sql
    customer = options.customer and buyer(source.column("customer", options.customer))
    time = dict(
        zip(typed_columns.TIME_COLUMNS, (source.column("time", name).sql for name in options.time), strict=False)
    )
    cancels = bool(options.quantity and customer and time)
    columns |= {"customer": customer} if customer and (cancels or "customer" in of_basket) else {}
    return columns | (time if cancels or "time" in of_basket else {})


def _with_buyer_and_time(session: Session, rows: Table, options: SourceOptions, of_basket: Collection[str]) -> Table:
    """Return the rows with `customer` and `time` if the caller asked for them, and without what only returns need."""
    names = list(session.columns(rows))
    unwanted = {"quantity", *typed_columns.TIME_COLUMNS} | ({"customer"} - set(of_basket))
    if unwanted.isdisjoint(names):
        return rows
    columns = [identifier(name) for name in names if name not in unwanted]
    if options.time and "time" in of_basket and (time := typed_columns.time(session, rows, options)):
        columns.append(build.aliased(time, "time"))
    return session.view(build.select("sales", rows, columns))


def _with_finite_amounts(session: Session, lines: Table) -> Table:
    """Make NaN and infinite amounts NULL, which sums skip. One of them would spoil every total."""
    if skipped := session.value(SQL.query("lines_without_amount", lines=lines)):
        session.note(
            f"The amount is missing, NaN or infinite on {counted(skipped, 'lines')}. "
            "Such a line counts in its basket, and is skipped in every sum of amounts."
        )
    return session.view(SQL.query("finite_amounts", lines=lines))


def _subsets_of_row(session: Session, source: Source, subsets: Mapping[str, str]) -> Sql:
    return build.array(
        snippet("CASE WHEN $met THEN $name END", met=shapes.condition(session, source, name, code), name=name)
        for name, code in subsets.items()
    )


def _with_one_spelling(session: Session, lines: Table, column: Sql) -> Table:
    spellings = session.table(SQL.query("spellings", lines=lines, column=column))
    return session.view(SQL.query("respelled", lines=lines, column=column, spellings=spellings))


def _without_large_baskets(session: Session, lines: Table, limit: int, grouped: bool) -> tuple[Table, int]:
    """Leave out the baskets with more than `limit` distinct items, and count them.

    With `by`, a basket's size is counted in each group apart, as if `where` had selected that group.
    """
    group = identifier("by") if grouped else None
    large = session.table(SQL.query("large_baskets", lines=lines, limit=limit, group=group))
    return session.view(SQL.query("without_baskets", lines=lines, baskets=large, group=group)), large.rows
