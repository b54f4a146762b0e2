"""The commands that look after stored results."""

import click

from sqlrules.cli.running import DatabaseArgument, filter_option, on_database
from sqlrules.masking import masked


@click.command()
@click.argument("database")
@click.argument("name", default="rules")
@click.option("-n", "--n", "shown", type=click.IntRange(1), default=10, show_default=True, help="Rows to show.")
@filter_option
@on_database
def show(database: DatabaseArgument, name: str, shown: int, filters: tuple[str, ...]) -> None:
    """Show a stored result's counts and best rules."""
    with database.result(name, filters) as result:
        click.echo(result.summary(shown))


@click.command("list")
@click.argument("database")
@on_database
def list_results(database: DatabaseArgument) -> None:
    """List the stored results."""
    from sqlrules import calls
    from sqlrules.grid import Grid

    with database.open("read") as connection:
        found = calls.mined_results(connection)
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
    from sqlrules import calls
    from sqlrules.macros import installation

    if macros == (name is not None):
        raise click.UsageError("Give either NAME or --macros.")
    with database.open("write") as connection:
        if name is None or name.lower() in installation.NAMES:
            name = ", ".join(installation.uninstall(connection, name))
        else:
            calls.drop(connection, name)
    click.echo(f"Dropped {name}.", err=True)


COMMANDS = (show, list_results, drop)
