"""Find the lines of an export that are no sales of products. Each kind gives a condition for `where`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sqlrules.db.render import Sql, SqlFile, Value, snippet, text
from sqlrules.db.session import Session
from sqlrules.db.user_sql import readable_name
from sqlrules.errors import listing
from sqlrules.sources.columns import names
from sqlrules.sources.columns.sample import SampledRows, numbers
from sqlrules.sources.source import Source

SQL = SqlFile("exploring")

_CANCELLED = r"cancell?ed|storniert|annulee?|cancelad[oa]|anulad[oa]|annullat[oa]|geannuleerd|dibatalkan|batal"
_VOID_FLAG = re.compile(rf"(is)?(void(ed)?|cancel|refunded|storno|{_CANCELLED})(at|on|date|flag)?")
_STATUS = re.compile(r"(order|line|item|payment|financial|transaction)?(status|state|statut|estado|stato)|eventtype")
_VOID_STATUS = rf"(wc-)?(void(ed)?|refunded|failed|{_CANCELLED})"
_YES = r"true|t|yes|y|x|1|1\.0|ja|oui|si|sim|ya|void(ed)?"
_DATE = r"0?[1-9]\d*[-/.]\d+[-/.]\d.*"
_CHARGE = (
    r"((dotcom|next day|standard|express|flat rate|free|uk|international) )?"
    r"(postage|shipping|delivery|carriage|freight|packing|handling)"
    r"( (and|&) (packing|handling))?( (charge|fee|cost|protection)s?)?"
    r"|(service|bank|card|amazon|cruk) (charge|fee|commission)s?"
    r"|manual|discount|adjustment|adjust bad debt|samples|tips?|gratuity|rounding|none|custom amount"
    r"|(carrier|plastic|paper|shopping) bags?|bag (charge|fee)|(bottle )?deposit|gift ?wrap(ping)?"
    r"|versand(kosten)?|portokosten|pfand|rabatt|frais de (port|livraison)|livraison|(gastos de )?env[ií]o"
    r"|frete|spedizione|verzendkosten|statiegeld|ongkir|ongkos kirim"
)
_MOST_UNPRICED = 0.1  # Where more lines than this share have no price, they are part of what the shop sells.
_MOST_NAMED = 4


class NonSales(NamedTuple):
    """One kind of line to leave out."""

    description: str  # It follows a number of lines, as in "12 lines that are marked as void".
    condition: str  # This SQL is true for the lines that stay.


def marking_columns(all_names: list[str]) -> list[str]:
    """Return the columns whose names say that they could mark a line or an order as void."""
    return [name for name in all_names if any(kind.fullmatch(names.squeezed(name)) for kind in (_VOID_FLAG, _STATUS))]


def voids(session: Session, source: Source, basket: tuple[str, ...]) -> Iterator[NonSales]:
    """Yield a condition for each column that marks some lines or whole orders as void or cancelled."""
    for name in marking_columns(list(source.columns)):
        is_flag, column = bool(_VOID_FLAG.fullmatch(names.squeezed(name))), readable_name(name)
        pattern = f"{_YES}|{_DATE}" if is_flag else _VOID_STATUS
        found = session.run(SQL.query("marks", source=source.table, column=column, pattern=pattern))
        if not (marks := [mark for (mark,) in found]):
            continue
        if any(re.fullmatch(_DATE, mark) for mark in marks):
            is_marked = snippet("regexp_full_match($column::VARCHAR, $date)", column=column, date=_DATE)
        else:
            is_marked = snippet("lower($column::VARCHAR) IN ($marks)", column=column, marks=marks)
        staying = _unmarked(session, source, is_marked, name, basket)
        yield NonSales(f"that {name!r} marks as void or cancelled", text(staying))


def voided_items(item: str) -> NonSales:
    """Return the condition against items that a till has renamed, as in "Rice (Voided)"."""
    condition = _sql("($item::VARCHAR ILIKE '%(void%') IS NOT TRUE", item=readable_name(item))
    return NonSales("of items marked (Voided)", condition)


def charges(session: Session, source: Source, item: str, labels: str | None) -> Iterator[NonSales]:
    """Yield the condition against postage, fees and the like, which are known by their whole name."""
    columns = {"item": readable_name(item), "label": readable_name(labels or item)}
    if found := session.run(SQL.query("charges", source=source.table, pattern=_CHARGE, **columns)):
        items, their_names = zip(*found, strict=True)
        condition = _sql("($item IN ($items)) IS NOT TRUE", item=readable_name(item), items=sorted(items))
        yield NonSales(f"that are no products: {listing(their_names, _MOST_NAMED)}", condition)


def unpriced(sample: SampledRows, money: str, quantity: str | None) -> Iterator[NonSales]:
    """Yield the condition against lines without a price, such as corrections of the stock. Returns stay for now."""
    values = numbers(sample[money])
    if sum(value == 0 for value in values) <= _MOST_UNPRICED * len(values):
        is_unpriced = snippet("$money <= 0", money=readable_name(money))
        if quantity:
            is_unpriced = snippet("$unpriced AND $quantity > 0", unpriced=is_unpriced, quantity=readable_name(quantity))
        yield NonSales("without a price", _sql("($unpriced) IS NOT TRUE", unpriced=is_unpriced))


def _unmarked(session: Session, source: Source, is_marked: Sql, name: str, basket: tuple[str, ...]) -> Sql:
    """Return the condition for the lines that stay. A mark that stands on first lines only is the whole order's."""
    key = list(map(readable_name, basket))
    on_first_lines = SQL.query("only_on_first_lines", source=source.table, column=readable_name(name), key=key)
    if "void" not in names.squeezed(name) and session.value(on_first_lines):
        return snippet("count(CASE WHEN $marked THEN 1 END) OVER (PARTITION BY $key) = 0", marked=is_marked, key=key)
    return snippet("($marked) IS NOT TRUE", marked=is_marked)


def _sql(template: str, **values: Value) -> str:
    return text(snippet(template, **values))
