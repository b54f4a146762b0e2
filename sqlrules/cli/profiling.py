"""The command that helps to choose thresholds."""

from dataclasses import replace
from typing import Any

import click

from sqlrules import api
from sqlrules.cli.parameters import given, options_of
from sqlrules.cli.running import DatabaseArgument, on_database, progress_option


@click.command()
@click.argument("database")
@click.argument("source")
@options_of(api.profile)
@progress_option
@on_database
def profile(database: DatabaseArgument, source: str, **options: Any) -> None:
    """Describe the baskets, and suggest thresholds.

    Nothing is written. DATABASE is a DuckDB file or :memory:. SOURCE is a table, a view, a SELECT or a data file.
    """
    from sqlrules import calls

    database = replace(database, path=str(calls.database_for_profile(database.path, source)))
    with database.open("read") as connection:
        click.echo(api.profile(connection, source, **given(options)).summary())


COMMANDS = (profile,)
