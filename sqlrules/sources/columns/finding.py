"""Fill in the options that were left to be found: the basket, the item, the quantity, the buyer and the time."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from sqlrules import checks
from sqlrules.options.source import SourceOptions
from sqlrules.sources.columns import details, keys, names
from sqlrules.sources.columns.sample import SampledRows, Sampler
from sqlrules.sources.source import among

Options = TypeVar("Options", bound=SourceOptions)

# The roles whose candidates must be looked at to find each option. A buyer and a day can make a basket, each store
# may number its own baskets, and whether "amount" is a quantity depends on the other columns of money.
_EVIDENCE = {
    "basket": ("basket", "customer", "time", "store"),
    "item": ("item code", "item name"),
    "quantity": ("quantity",),
    "customer": ("customer",),
    "time": ("time",),
}


def columns_to_look_at(to_find: Collection[str], all_names: list[str]) -> list[str]:
    """Return the columns that finding could choose. Return all if an error is likely to list them."""
    if "item" in to_find and not is_suggested("item", all_names):
        return all_names
    if "basket" in to_find and not (
        any(names.is_sure("basket", name) for name in all_names) or _has_buyer_and_time(all_names)
    ):
        return all_names
    roles = {role for option in to_find for role in _EVIDENCE[option]}
    if "quantity" in roles and not all(names.is_sure("quantity", each) for each in names.ranked("quantity", all_names)):
        roles.add("money")
    return among(all_names, [name for role in roles for name in names.ranked(role, all_names)])


def find_columns(sampler: Sampler, options: Options, to_find: Collection[str]) -> tuple[Options, dict[str, Any]]:
    """Return the options with the columns `to_find` filled in, and those that were newly found.

    An option that already has a value, which an earlier run found, keeps it if the source has that column.
    """
    available = sampler.names
    still_open = [option for option in to_find if not _is_in(getattr(options, option), available)]
    options = options.without(still_open)
    taken = [*options.item, *options.levels, options.weight]
    free = [name for name in available if not among([name], taken)]
    looked_at = columns_to_look_at(still_open, free)
    if not looked_at and not {"basket", "item"} & set(still_open):
        return options, {}
    sample = SampledRows.of(sampler, among(available, [*looked_at, *options.basket]) or available)
    found = _find(sampler, sample, still_open, tuple(among(available, options.basket)))
    if found.get("customer") and among([found["customer"]], [options.segment]):
        found["customer"] = None  # A segment for each buyer asks for the very habits that a known buyer rules out.
    return replace(options, **found), {option: value for option, value in found.items() if value}


def described(found: dict[str, Any]) -> str:
    """Return the sentence that tells the user what was found, or "" if nothing was.

    >>> described({"basket": ("Order #", "Date"), "quantity": "Qty"})
    "Found the columns: basket 'Order #' with 'Date', quantity 'Qty'."
    """
    each = [f"{option} {' with '.join(map(repr, checks.several(value)))}" for option, value in found.items()]
    return f"Found the columns: {', '.join(each)}." if each else ""


def _find(sampler: Sampler, sample: SampledRows, wanted: Collection[str], basket: keys.Key) -> dict[str, Any]:
    found: dict[str, Any] = {}
    rows: Sequence[Hashable] = range(len(next(iter(sample.columns.values()), ())))
    if "item" in wanted and not is_suggested("item", list(sample.columns)):
        keys.find_item(sampler, sample, rows)  # Its error says more about a source that is not lines than the basket's.
    if "basket" in wanted:
        found["basket"] = basket = keys.find_basket(sampler, sample)
    baskets = sample.keys(basket) if basket else rows
    if "item" in wanted:
        found["item"] = keys.find_item(sampler, sample, baskets)
    if "quantity" in wanted:
        found["quantity"] = details.find_quantity(sample)
    if "customer" in wanted:
        found["customer"] = details.find_customer(sample, baskets)
    if "time" in wanted:
        found["time"] = details.find_time(sample, baskets)
    return found


def is_suggested(option: str, all_names: list[str]) -> bool:
    """Return whether any column could be the one that an option names, going by the names alone."""
    if option == "basket":
        return bool(names.ranked("basket", all_names)) or _has_buyer_and_time(all_names)
    return any(names.ranked(role, all_names) for role in _EVIDENCE[option])


def _has_buyer_and_time(all_names: list[str]) -> bool:
    return bool(names.ranked("customer", all_names) and names.ranked("time", all_names))


def _is_in(value: Any, available: list[str]) -> bool:
    return bool(value) and all(among(available, [name]) for name in checks.several(value))
