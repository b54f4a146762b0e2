"""Where a result stands, which objects there are its own, and whether it may be written there."""

from dataclasses import dataclass
from pathlib import Path

from sqlrules import checks
from sqlrules.db.catalog import TEMP, Catalog, Entry, Schema, fold
from sqlrules.db.render import Table
from sqlrules.db.session import Session
from sqlrules.db.user_sql import name_parts
from sqlrules.errors import SqlRulesError, listing
from sqlrules.store import format_1, kinds
from sqlrules.store.layout import Layout
from sqlrules.store.marks import FORMAT, Mark, read_mark


@dataclass(frozen=True)
class Place:
    """The schema and the name of a result."""

    schema: Schema
    name: str

    def table(self, suffix: str = "") -> Table:
        return Table(*self.schema, self.name + suffix)


@dataclass(frozen=True)
class OwnObject:
    """A table or view that sqlrules made."""

    entry: Entry
    mark: Mark


class Inventory:
    """A snapshot of the catalog that tells the objects of sqlrules from the user's."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.catalog = Catalog(session)

    def mark_of(self, entry: Entry) -> Mark | None:
        """Return the mark of a table or view, or None if it is the user's."""
        return read_mark(entry) or format_1.infer_mark(self._session, self.catalog, entry)

    def objects_at(self, place: Place) -> dict[str, OwnObject]:
        """Return the tables and views of the result at a place, by their suffix."""
        namesakes = (
            entry
            for entry in self.catalog.entries
            if entry.schema == place.schema and fold(entry.table.name).startswith(fold(place.name))
        )
        return {
            mark.suffix: OwnObject(entry, mark)
            for entry in namesakes
            if (mark := self.mark_of(entry)) and fold(mark.result) == fold(place.name)
        }

    def main_tables(self) -> list[OwnObject]:
        """Return the main table of every result in the catalog."""
        marked = ((entry, self.mark_of(entry)) for entry in self.catalog.entries)
        return [OwnObject(entry, mark) for entry, mark in marked if mark and not mark.suffix]

    def find(self, name: str) -> Place:
        """Return the place of an existing result, or of what remains of one. Raise an error if there is none."""
        catalog = self.catalog
        *qualifiers, last = name_parts(checks.text("name", name))
        for schema in catalog.schemas_named(qualifiers) if qualifiers else [TEMP, *catalog.searched]:
            for found in self.objects_at(Place(schema, last)).values():
                return Place(schema, found.mark.result)
        known = sorted(catalog.shortest_name(main.entry.table) for main in self.main_tables())
        foreign = " (what has that name was not made by sqlrules as one)" if catalog.candidates(name) else ""
        raise SqlRulesError(f"There is no result {name!r}{foreign}. The results here are: {listing(known)}.")

    def locate(self, into: str) -> Place:
        """Return the place where a new result named `into` would stand. Its schema must exist."""
        *qualifiers, name = name_parts(checks.text("into", into))
        for schema in self.catalog.schemas_named(qualifiers):
            return Place(schema, name)
        known = sorted({".".join(each) for each in self.catalog.schemas})
        raise SqlRulesError(
            f"into={into!r}: there is no schema {'.'.join(qualifiers)!r}. Create it, use one of {listing(known)}, "
            'or put a name that has a dot in "double quotes".'
        )

    def check_writable(self, place: Place) -> None:
        if place.schema[0] in self.catalog.read_only:
            raise SqlRulesError(
                f"The database {place.schema[0]!r} is open read-only, on this connection or elsewhere in this process. "
                f"Open it for writing, or keep a result on a connection of yours with into='temp.{place.name}'."
            )

    def check_free(self, place: Place, layout: Layout) -> None:
        """Refuse to replace or hide anything but an earlier result of the same name."""
        self.check_writable(place)
        for earlier in self.objects_at(place).values():
            check_format(place.name, earlier.mark.format)
        for part in layout.parts:
            wanted = place.table(part.suffix)
            for entry in self.catalog.entries:
                if fold(entry.table.name) != fold(wanted.name):
                    continue
                name, mark = self.catalog.shortest_name(entry.table), self.mark_of(entry)
                if entry.schema == place.schema and (obstacle := _obstacle(mark, place, layout)):
                    raise SqlRulesError(f"{name!r} exists and {obstacle}. Choose another name with into.")
                if mark and (entry.schema == TEMP) != (place.schema == TEMP):
                    raise SqlRulesError(
                        f"A TEMP result hides any other of the same name, so {self.catalog.shortest_name(wanted)!r} "
                        f"and {name!r} cannot both exist. Choose another name with into."
                    )


def check_format(name: str, found: int) -> None:
    """Refuse a result whose format is newer than this release knows."""
    if found > FORMAT:
        raise SqlRulesError(
            f"The result {name!r} has format {found}, from a newer release; this one knows up to format {FORMAT}. "
            "Upgrade sqlrules."
        )


def is_temporary(into: str) -> bool:
    *qualifiers, _ = name_parts(checks.text("into", into))
    return bool(qualifiers) and fold(qualifiers[0]) == TEMP[0]


def check_lasts(database: object, into: str | None) -> None:
    """Refuse a TEMP result in a database that is given by its path, since closing the file would lose the result."""
    if into is not None and is_temporary(into) and isinstance(database, Path):
        raise SqlRulesError(f"into={into!r} would vanish when the file is closed. Use another name, or a connection.")


def _obstacle(mark: Mark | None, place: Place, layout: Layout) -> str | None:
    """Return the reason why a new result may not take an object's name, or None if it may.

    A mined result and the answer of a method never replace each other.
    """
    if mark is None:
        return "was not made by sqlrules, which never replaces it"
    was_mined = kinds.KINDS[mark.kind].is_mined
    if fold(mark.result) == fold(place.name) and was_mined == layout.kind.is_mined:
        return None
    return f"is part of the result {mark.result!r}" if was_mined else "holds applied rules"
