"""The commands that write a result to a file."""

from typing import Any

import click

from sqlrules.cli.parameters import inherited_options, name_option, overrides
from sqlrules.cli.running import DatabaseArgument, filter_option, on_database
from sqlrules.options import PARTS


@click.command()
@click.argument("database")
@click.argument("path")
@name_option
@click.option("--part", type=click.Choice(PARTS), help="What to write. [default: what was mined]")
@filter_option
@on_database
def export(database: DatabaseArgument, path: str, name: str, part: str | None, filters: tuple[str, ...]) -> None:
    """Write a stored result to a file.

    PATH ends in .csv, .parquet, .jsonl or .xlsx.
    """
    with database.result(name, filters) as result:
        click.echo(f"Wrote {result.export(path, part)}.", err=True)


@click.command()
@click.argument("database")
@click.argument("path")
@click.argument("source", required=False)
@name_option
@click.option("--amount", metavar="SQL", help="A line's value, such as 'quantity * price', to show revenue.")
@click.option("--verbatim", is_flag=True, help="Put the source, conditions and item lists on the page as written.")
@inherited_options
@filter_option
@on_database
def report(
    database: DatabaseArgument,
    path: str,
    source: str | None,
    name: str,
    amount: str | None,
    verbatim: bool,
    filters: tuple[str, ...],
    **options: Any,
) -> None:
    """Write a stored result as an HTML page that works offline.

    PATH ends in .html. Themes come from what was mined. Revenue does too, unless SOURCE names other baskets.
    """
    with database.result(name, filters) as result:
        written = result.report(path, source, amount=amount, verbatim=verbatim, **overrides(**options))
        click.echo(f"Wrote {written}.", err=True)


COMMANDS = (export, report)
