"""What a user has added to a result. A new run keeps it or is refused, so that nothing is lost."""

from collections.abc import Iterator, Mapping

from sqlrules.db.catalog import TEMP, Catalog, fold
from sqlrules.db.render import Sql, SqlFile, identifier, verbatim
from sqlrules.db.session import Session
from sqlrules.db.user_sql import columns_in
from sqlrules.errors import SqlRulesError
from sqlrules.store.layout import Layout
from sqlrules.store.places import OwnObject, Place

SQL = SqlFile("store/additions")

_OWN_TABLE = "Notes on rules survive every run in a table of your own, keyed on rule_id."


def statements_to_restore(
    session: Session, catalog: Catalog, place: Place, earlier: Mapping[str, OwnObject], layout: Layout
) -> list[Sql]:
    """Return the statements that give the new tables the indexes and primary keys of the earlier ones.

    Raise an error if replacing them would lose anything else that the user added, such as a column.
    """
    if not earlier:
        return []
    for own in earlier.values():
        for column in [] if own.entry.is_view else session.columns(own.entry.table):
            if column not in own.mark.columns:
                raise _would_lose(own, "column", column)
    return list(_restore_attachments(session, catalog, place, earlier, layout))


def _restore_attachments(
    session: Session, catalog: Catalog, place: Place, earlier: Mapping[str, OwnObject], layout: Layout
) -> Iterator[Sql]:
    by_name = {own.entry.table.name: own for own in earlier.values()}
    if not session.value(SQL.query("may_have_attachments", names=list(by_name))):
        return
    query = SQL.query("attachments", catalog=place.schema[0], schema=place.schema[1], names=list(by_name))
    for table, what, name, definition, key in session.run(query):
        own = by_name[table]
        new_columns = set(layout.column_names(own.mark.suffix))
        if what == "foreign key":
            raise SqlRulesError(
                f"Your table {name!r} has a foreign key to {table!r}, so DuckDB will not let that be replaced. Make "
                f"{name!r} again without the foreign key, or choose another name with into. {_OWN_TABLE}"
            )
        if what == "view":
            raise SqlRulesError(
                f"Your view {name!r} was made under enable_view_dependencies, so DuckDB will not let {table!r} be "
                "replaced. Make the view again with that setting off, or choose another name with into."
            )
        # An index's stored statement names its table as the connection would by default.
        is_default_table = place.schema == catalog.searched[0] and not catalog.at(TEMP, table)
        if (
            what == "index"
            and is_default_table
            and new_columns
            and set(map(fold, columns_in(definition))) <= new_columns
        ):
            yield verbatim(definition.rstrip(";"))
        elif what == "primary key" and set(key) <= new_columns:
            yield SQL.statement("add_primary_key", table=own.entry.table, key=list(map(identifier, key)))
        else:
            raise _would_lose(own, what, name)


def _would_lose(own: OwnObject, what: str, name: str) -> SqlRulesError:
    return SqlRulesError(
        f"Replacing {own.entry.table.name!r} would lose your {what} {name!r}. "
        f"Drop that or the result first, or choose another name with into. {_OWN_TABLE}"
    )
