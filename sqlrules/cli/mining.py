"""The commands that mine."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from sqlrules import api
from sqlrules.cli.parameters import given, options_of
from sqlrules.cli.running import DatabaseArgument, on_database, progress_option

if TYPE_CHECKING:
    from sqlrules.result import Result


def _command(name: str, function: Callable[..., "Result"], default_name: str, help: str) -> click.Command:
    @click.command(name, help=help)
    @click.argument("database")
    @click.argument("source")
    @options_of(function)
    @click.option("--into", default=default_name, show_default=True, metavar="NAME", help="The result's name.")
    @progress_option
    @on_database
    def command(database: DatabaseArgument, source: str, into: str, **options: Any) -> None:
        from sqlrules import calls
        from sqlrules.store import places

        access = "read" if places.is_temporary(into) else calls.access_for_mining(database.path, source)
        with database.open(access) as connection:
            click.echo(function(connection, source, into=into, **given(options)).summary())

    return command


_ARGUMENTS = "\n\nDATABASE is a DuckDB file or :memory:. SOURCE is a table, a view, a SELECT or a data file."

COMMANDS = (
    _command("mine", api.mine, "rules", "Mine rules, and store them." + _ARGUMENTS),
    _command("itemsets", api.mine_itemsets, "itemsets", "Mine frequent itemsets, and store them." + _ARGUMENTS),
    _command("themes", api.themes, "themes", "Find groups of items that sell together beyond chance." + _ARGUMENTS),
    _command("substitutes", api.substitutes, "substitutes", "Find items that shun each other." + _ARGUMENTS),
    _command("bought-together", api.bought_together, "bought_together", "Make rules to recommend from." + _ARGUMENTS),
)
