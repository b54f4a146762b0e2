"""These commands start from a source: there is one for each analysis, and `profile`."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from sqlrules import api
from sqlrules.cli.command import MirroringCommand, given, option
from sqlrules.cli.running import DatabaseArgument, connection_settings, on_database, with_connection_options
from sqlrules.options.declaration import Group
from sqlrules.options.source import SourceOptions

if TYPE_CHECKING:
    from sqlrules.result import Result

_without_option = option(
    "--without",
    multiple=True,
    type=click.Choice([name for name, declared in SourceOptions.declared().items() if declared.is_automatic]),
    group=Group.COLUMNS,
    help="Do not look for this column. Repeat the option for several.",
)


def _command_for(name: str, function: Callable[..., object]) -> Callable[[Callable[..., None]], click.Command]:
    """Return a decorator that makes a command with the options and the summary line of a public function."""
    summary = (inspect.getdoc(function) or "").partition("\n")[0]
    help = f"{summary}\n\nDATABASE is a DuckDB file or :memory:. SOURCE is a table, a view, a SELECT or a data file."

    def make(callback: Callable[..., None]) -> click.Command:
        callback = click.argument("database")(click.argument("source")(_without_option(on_database(callback))))
        return click.command(name, MirroringCommand, help=help, mirrors=f"sqlrules:{function.__name__}")(callback)

    return make


def _analysis_command(name: str, function: Callable[..., "Result"]) -> click.Command:
    @_command_for(name, function)
    def command(database: DatabaseArgument, source: str, **options: Any) -> None:
        from sqlrules.sources.opening import access_for
        from sqlrules.store.places import is_temporary

        writes_nothing = options["into"] is not None and is_temporary(options["into"])
        with database.open("read" if writes_nothing else access_for(database.path, source)) as connection:
            click.echo(function(connection, source, **given(options)).summary())

    return command


@click.command(cls=MirroringCommand, mirrors="sqlrules:explore")
@click.argument("places", nargs=-1, required=True, metavar="[DATABASE] SOURCE")
@_without_option
@with_connection_options
def explore(places: tuple[str, ...], **options: Any) -> None:
    """Go from a raw sales export to its themes, its rules and a page.

    SOURCE is a data file, or with a DuckDB file as DATABASE also a table, a view or a SELECT. The rules are stored only
    if there is a DATABASE. No option is needed.
    """
    from sqlrules.sources.opening import access_for

    if len(places) > 2:
        raise click.UsageError("Give one source, and at most one database before it. Put a pattern of files in quotes.")
    path, source = (":memory:", *places)[-2:]
    with connection_settings(path, options) as database, database.open(access_for(path, source)) as connection:
        click.echo(api.explore(connection, source, **given(options)))


@_command_for("profile", api.profile)
def profile(database: DatabaseArgument, source: str, **options: Any) -> None:
    from sqlrules.advice.profile.survey import database_to_read

    with replace(database, path=str(database_to_read(database.path, source))).open("read") as connection:
        click.echo(api.profile(connection, source, **given(options)).summary())


COMMANDS = (
    explore,
    *(_analysis_command(analysis.command, function) for analysis, function in api.ANALYSES.items()),
    profile,
)
