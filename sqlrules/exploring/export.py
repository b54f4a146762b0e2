"""Open a raw export, and choose the options by which `mine` reads just its sales."""

import re
from dataclasses import dataclass, replace
from functools import partial

from sqlrules.db import types, user_sql
from sqlrules.db.render import SqlFile, identifier
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.exploring import non_sales
from sqlrules.exploring.money import Money, find_money
from sqlrules.exploring.non_sales import NonSales
from sqlrules.options.mining import ExploreOptions
from sqlrules.sources import sales
from sqlrules.sources.columns import keys, names
from sqlrules.sources.columns.sample import LocalSampler, SampledRows
from sqlrules.sources.opening import open_source
from sqlrules.sources.source import Source, among
from sqlrules.sources.wanted import WantedColumns

SQL = SqlFile("exploring")

_CATEGORY = re.compile(r"(product|item|menu)?(sub)?(categor(y|ie|ia)|class|family|group|department|kategorie?)(name)?")
# An order is too large to show a shopper's choices if it has this many times the median number of lines.
_TIMES_THE_MEDIAN, _LEAST_LIMIT = 10, 50
_MOST_LEFT_OUT = 0.05  # If a greater share of the baskets is that large, the shop is a wholesaler, and they stay.


@dataclass(frozen=True)
class Export:
    """An opened source, with the options that read it and what they leave out."""

    source: Source
    options: ExploreOptions  # Every column is filled in, and `where` leaves out the lines that are no sales.
    left_out: dict[str, int]  # This gives the number of lines of each kind, by its description.
    category: str | None  # This is the finest column that groups the items.


def open_export(session: Session, source: object, options: ExploreOptions) -> Export:
    """Open a source, choose its columns, and work out which lines and giant baskets to leave out."""
    first = sales.with_candidates(_wanted(options))
    raw = open_source(session, source, replace(first, also=partial(_columns_to_read, first)))
    found, _ = sales.find_open_columns(session, raw, _wanted(options))
    options = replace(options, **{name: getattr(found.options, name) for name in options.automatic})
    sampler = LocalSampler(session, raw)
    named = among(sampler.names, [*options.basket, *options.item, options.quantity])
    basket, item = (tuple(among(sampler.names, key)) for key in (options.basket, options.item))
    if options.split or not basket or len(item) != 1:  # The rows are not plain lines, so nothing more can be told.
        return Export(sales.finished(session, raw, _wanted(options)), options, {}, None)

    sample = SampledRows.of(sampler, among(sampler.names, [*named, *_further_columns(sampler.names)]))
    quantity = next(iter(among(named, [options.quantity])), None)
    options = replace(options, basket=basket, item=item, quantity=quantity)
    options = replace(options, labels=options.labels or keys.find_labels(sample, item))
    labels = options.labels and raw.column("labels", options.labels).name
    kinds = [*non_sales.voids(session, raw, basket), *non_sales.charges(session, raw, item[0], labels)]
    if types.plain(raw.columns[item[0]]).id == "varchar":
        kinds.append(non_sales.voided_items(item[0]))
        options = replace(options, ignore_case=options.ignore_case or _case_is_noise(session, raw, item[0], labels))
    money = None if options.amount else find_money(sample, options)
    finished, options, kinds = _finished_with_money(session, raw, sample, options, kinds, money)

    counted = {kind: lines for kind in kinds if (lines := _lines_left_out(session, finished, kind))}
    options = replace(
        _leaving_out(options, list(counted)),
        max_basket_size=options.max_basket_size or _size_limit(session, raw, basket),
    )
    left_out = {kind.description: lines for kind, lines in counted.items()}
    return Export(finished, options, left_out, _finest_category(sample, item))


def _wanted(options: ExploreOptions) -> WantedColumns:
    return WantedColumns(options, {"labels": options.labels}, {"amount": options.amount})


def _columns_to_read(finding: WantedColumns, all_names: list[str]) -> list[str]:
    return [*finding.looked_at(all_names), *_further_columns(all_names)]


def _further_columns(all_names: list[str]) -> list[str]:
    """Return the columns that could hold labels, money, marks of void lines or categories."""
    categories = [name for name in all_names if _CATEGORY.fullmatch(names.squeezed(name))]
    suggested = [name for role in ("item name", "money") for name in names.ranked(role, all_names)]
    return [*suggested, *non_sales.marking_columns(all_names), *categories]


def _finished_with_money(
    session: Session,
    raw: Source,
    sample: SampledRows,
    options: ExploreOptions,
    kinds: list[NonSales],
    money: Money | None,
) -> tuple[Source, ExploreOptions, list[NonSales]]:
    """Give a file's columns their types. Money that was only found is passed over if it cannot be read as numbers."""
    if money:
        priced = replace(options, amount=money.amount)
        all_kinds = [*kinds, *non_sales.unpriced(sample, money.column, options.quantity)]
        try:
            finished = sales.finished(session, raw, _wanted(_leaving_out(priced, all_kinds)))
            if user_sql.expression(session, "amount", money.amount, finished.table)[1].id in types.NUMBERS:
                return finished, priced, all_kinds
        except SqlRulesError:
            pass
        session.note(f"{money.column!r} could not be read as numbers, so there is no revenue. Give amount (--amount).")
    return sales.finished(session, raw, _wanted(_leaving_out(options, kinds))), options, kinds


def _leaving_out(options: ExploreOptions, kinds: list[NonSales]) -> ExploreOptions:
    own = [f"({options.where}\n)" if "--" in options.where else f"({options.where})"] if options.where else []
    where = " AND ".join([*own, *(kind.condition for kind in kinds)]) if kinds else options.where
    return replace(options, where=where)


def _lines_left_out(session: Session, source: Source, kind: NonSales) -> int:
    staying = user_sql.row_filter(session, "where", kind.condition, source.table)
    return int(session.value(SQL.query("lines_left_out", source=source.table, staying=staying)))


def _case_is_noise(session: Session, source: Source, item: str, labels: str | None) -> bool:
    """Return whether items such as 85123A and 85123a are one product, as their names show."""
    columns = {"item": identifier(item), "label": identifier(labels or item)}
    return bool(session.value(SQL.query("case_is_noise", source=source.table, **columns)))


def _size_limit(session: Session, source: Source, basket: tuple[str, ...]) -> int | None:
    """Return the `max_basket_size` that leaves out a few giant orders, or None if there are none, or many."""
    key, limits = list(map(identifier, basket)), {"times": _TIMES_THE_MEDIAN, "least": _LEAST_LIMIT}
    limit, share = session.row(SQL.query("size_limit", source=source.table, key=key, **limits))
    return int(limit) if share and share <= _MOST_LEFT_OUT else None


def _finest_category(sample: SampledRows, item: tuple[str, ...]) -> str | None:
    distinct = {name: len(set(values)) for name, values in sample.columns.items()}
    fitting = [name for name in distinct if _CATEGORY.fullmatch(names.squeezed(name)) and name not in item]
    return max(
        (name for name in fitting if 2 < distinct[name] < distinct[item[0]]), key=distinct.__getitem__, default=None
    )
