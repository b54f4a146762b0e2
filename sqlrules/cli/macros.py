"""These commands print or install the macros for mining from plain SQL."""

import click

from sqlrules import macros
from sqlrules.cli.running import DatabaseArgument, on_database


@click.command()
@click.option("--temp", is_flag=True, help="Make them TEMP, as a read-only database needs.")
def sql(temp: bool) -> None:
    """Print the SQL that creates the macros for mining in any DuckDB client."""
    from sqlrules.macros.script import script

    click.echo(script(temp), nl=False)


@click.command()
@click.argument("database")
@on_database
def install(database: DatabaseArgument) -> None:
    """Store those macros in a database, or upgrade them."""
    macros.install(database.path)
    click.echo("Installed. In any client: FROM sqlrules_mine('table', 'basket column', 'item column');", err=True)


COMMANDS = (sql, install)
