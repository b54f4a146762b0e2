"""Where a result stands, and whether it may be written there."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sqlrules import checks
from sqlrules.db.catalog import TEMP, Catalog, Entry, Schema, fold
from sqlrules.db.render import Table
from sqlrules.db.session import Session
from sqlrules.db.user_sql import name_parts
from sqlrules.errors import SqlRulesError, listing
from sqlrules.store import layout


@dataclass(frozen=True)
class Place:
    schema: Schema
    name: str

    def table(self, suffix: str = layout.MAIN) -> Table:
        return Table(*self.schema, self.name + suffix)

    def owns(self, entry: Entry) -> bool:
        return (entry.table.catalog, entry.table.schema) == self.schema and fold(layout.owner(entry) or "") == fold(
            self.name
        )

    def objects(self, catalog: Catalog) -> list[Entry]:
        """The objects that sqlrules made for this result."""
        return [
            entry
            for suffix in layout.SUFFIXES
            if (entry := catalog.at(self.schema, self.name + suffix)) and self.owns(entry)
        ]


class AppliedPlace(Place):
    """Where the one table stands that applying rules writes."""

    def owns(self, entry: Entry) -> bool:
        return (entry.table.catalog, entry.table.schema) == self.schema and layout.is_applied(entry)

    def objects(self, catalog: Catalog) -> list[Entry]:
        entry = catalog.at(self.schema, self.name)
        return [entry] if entry and self.owns(entry) else []


def is_temporary(into: str) -> bool:
    *qualifiers, _ = name_parts(checks.text("into", into))
    return bool(qualifiers) and fold(qualifiers[0]) == TEMP[0]


def check_lasts(database: object, into: str | None) -> None:
    if into is not None and is_temporary(into) and isinstance(database, Path):
        raise SqlRulesError(f"into={into!r} would vanish when the file is closed. Use another name, or a connection.")


def locate(catalog: Catalog, into: str) -> Place:
    """The place that a name stands for, if the connection can write there."""
    *qualifiers, name = name_parts(checks.text("into", into))
    schema = next(iter(catalog.schemas_named(qualifiers)), None)
    if schema is None:
        known = sorted({".".join(each) for each in catalog.schemas})
        raise SqlRulesError(
            f"into={into!r}: there is no schema {'.'.join(qualifiers)!r}. Create it, use one of {listing(known)}, "
            'or put a name that has a dot in "double quotes".'
        )
    place = Place(schema, name)
    check_writable(catalog, place)
    return place


def check_writable(catalog: Catalog, place: Place) -> None:
    if place.schema[0] in catalog.read_only:
        raise SqlRulesError(
            f"The database {place.schema[0]!r} is open read-only, on this connection or elsewhere in this process. "
            f"Open it for writing, or keep a result on a connection of yours with into='temp.{place.name}'."
        )


def claim(session: Session, into: str, suffixes: Iterable[str]) -> Place:
    """Fail before the work, rather than after it, if the result could not be stored."""
    catalog = Catalog(session)
    place = locate(catalog, into)
    check_free(catalog, place, suffixes)
    return place


def claim_for_applied(session: Session, into: str) -> AppliedPlace:
    catalog = Catalog(session)
    located = locate(catalog, into)
    place = AppliedPlace(located.schema, located.name)
    check_free(catalog, place, [layout.MAIN])
    return place


def check_free(catalog: Catalog, place: Place, suffixes: Iterable[str]) -> None:
    for suffix in suffixes:
        wanted = place.table(suffix)
        if (entry := catalog.at(place.schema, wanted.name)) and not place.owns(entry):
            raise SqlRulesError(
                f"{catalog.shortest_name(entry.table)!r} exists and {_whose(entry)}. Choose another name with into"
                + (
                    ", or drop it if it is a result's table whose comment you changed."
                    if place.objects(catalog)
                    else "."
                )
            )
        for entry in catalog.entries:
            apart = ((entry.table.catalog, entry.table.schema) == TEMP) != (place.schema == TEMP)
            if (
                apart
                and fold(entry.table.name) == fold(wanted.name)
                and (layout.owner(entry) or layout.is_applied(entry))
            ):
                raise SqlRulesError(
                    f"A TEMP result hides any other of the same name, so {catalog.shortest_name(wanted)!r} and "
                    f"{catalog.shortest_name(entry.table)!r} cannot both exist. Choose another name with into."
                )


def _whose(entry: Entry) -> str:
    if other := layout.owner(entry):
        return f"is part of the result {other!r}"
    return "holds applied rules" if layout.is_applied(entry) else "was not made by sqlrules, which never replaces it"


def results(catalog: Catalog) -> list[Place]:
    return [
        Place((entry.table.catalog, entry.table.schema), name)
        for entry in catalog.entries
        if (name := layout.owner(entry))
        and len(name + layout.RUN) == len(entry.table.name)
        and fold(entry.table.name).endswith(layout.RUN)
    ]


def find(catalog: Catalog, name: str, or_applied: bool = False) -> Place:
    """The place of an existing result, of what remains of one, or, if asked, of a table of applied rules."""
    *qualifiers, last = name_parts(checks.text("name", name))
    for schema in catalog.schemas_named(qualifiers) if qualifiers else [TEMP, *catalog.searched]:
        if objects := Place(schema, last).objects(catalog):
            return Place(schema, layout.owner(objects[0]) or last)
        if or_applied and (applied := AppliedPlace(schema, last)).objects(catalog):
            return applied
    known = sorted(catalog.shortest_name(place.table()) for place in results(catalog))
    foreign = " (what has that name was not made by sqlrules as one)" if catalog.candidates(name) else ""
    raise SqlRulesError(f"There is no result {name!r}{foreign}. The results here are: {listing(known)}.")
