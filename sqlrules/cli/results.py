"""These commands show, list and drop stored results."""

from typing import Any

import click

from sqlrules.cli.command import MirroringCommand, given
from sqlrules.cli.running import DatabaseArgument, filter_option, on_database
from sqlrules.masking import masked


@click.command(cls=MirroringCommand, mirrors="sqlrules:Result.summary")
@click.argument("database")
@click.argument("name", default="rules")
@filter_option
@on_database
def show(database: DatabaseArgument, name: str, filters: tuple[str, ...], **options: Any) -> None:
    """Show a stored result's counts and best rules."""
    with database.result(name, filters) as result:
        click.echo(result.summary(**given(options)))


@click.command("list")
@click.argument("database")
@on_database
def list_results(database: DatabaseArgument) -> None:
    """List the stored results."""
    from sqlrules.grid import Grid
    from sqlrules.store.upkeep import mined_results

    with database.open("read") as connection:
        found = mined_results(connection)
    header = ["name", "rules", "itemsets", "baskets", "engine", "finished (UTC)", "kind", "source"]
    rows = [
        (
            each.name,
            each.run.rules,
            each.run.itemsets,
            each.run.baskets,
            each.run.engine,
            f"{each.run.finished_at:%Y-%m-%d %H:%M}",
            each.kind.name,
            masked(each.run.source),
        )
        for each in found
    ]
    click.echo(Grid(header, rows).to_text() if rows else "There are no stored results.", err=not rows)


@click.command()
@click.argument("database")
@click.argument("name", required=False)
@click.option("--macros", is_flag=True, help="In place of NAME: the macros that `install` stored.")
@on_database
def drop(database: DatabaseArgument, name: str | None, macros: bool) -> None:
    """Drop a stored result, a table that --into wrote, or a macro."""
    from sqlrules.macros import installation
    from sqlrules.store.upkeep import drop_result

    if macros == (name is not None):
        raise click.UsageError("Give either NAME or --macros.")
    with database.open("write") as connection:
        if name is None or name.lower() in installation.NAMES:
            name = ", ".join(installation.uninstall(connection, name))
        else:
            drop_result(connection, name)
    click.echo(f"Dropped {name}.", err=True)
