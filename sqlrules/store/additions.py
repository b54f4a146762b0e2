"""What a user has added to a result's tables, and would lose if they were simply replaced."""

from sqlrules.db.catalog import TEMP, Catalog
from sqlrules.db.render import Sql, sql, verbatim
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.store import layout
from sqlrules.store.places import Place


def indexes_to_restore(session: Session, catalog: Catalog, place: Place, kept: list[str]) -> list[Sql]:
    """The statements that make the user's indexes again on the tables `kept`. Any other addition is refused."""
    tables = {entry.table.name: entry.table for entry in place.objects(catalog) if not entry.is_view}
    if not tables:
        return []
    for name, table in tables.items():
        for column in session.columns(table).keys() - layout.COLUMNS.keys():
            raise _refusal(name, "column", column)
    statements = []
    for name, kind, own_name, statement in session.run(
        sql("store/attachments", catalog=place.schema[0], schema=place.schema[1])
    ):
        if name not in tables:
            continue
        # The stored statement names its table as the connection would by default.
        at_home = place.schema == catalog.searched[0] and not catalog.at(TEMP, name)
        if kind != "index" or not at_home or name[len(place.name) :].lower() not in kept:
            raise _refusal(name, kind, own_name)
        statements.append(verbatim(statement.rstrip(";")))
    return statements


def _refusal(table: str, kind: str, name: str) -> SqlRulesError:
    return SqlRulesError(
        f"Replacing {table!r} would lose your {kind} {name!r}. Drop that first, or choose another name with into. "
        "Notes on rules survive every run in a table of your own, keyed on rule_id."
    )
