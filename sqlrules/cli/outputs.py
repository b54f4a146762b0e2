"""The commands that write a result to a file."""

from dataclasses import fields
from typing import Any

import click

from sqlrules.cli.parameters import given, options_named
from sqlrules.cli.running import DatabaseArgument, filter_option, on_database
from sqlrules.options import SourceOptions

_SOURCE_OPTIONS = [option.name for option in fields(SourceOptions)]
_name_option = click.option("--name", default="rules", show_default=True, help="The stored result.")


@click.command()
@click.argument("database")
@click.argument("path")
@_name_option
@click.option(
    "--part",
    type=click.Choice(["rules", "itemsets", "items", "measures"]),
    help="What to write. [default: what was mined]",
)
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
@_name_option
@click.option("--amount", metavar="SQL", help="A line's value, such as 'quantity * price', to show revenue.")
@options_named(_SOURCE_OPTIONS)
@click.option(
    "--without",
    multiple=True,
    type=click.Choice(_SOURCE_OPTIONS),
    metavar="OPTION",
    help="Do not inherit an option of the run, such as where or weight; repeats.",
)
@filter_option
@on_database
def report(
    database: DatabaseArgument,
    path: str,
    source: str | None,
    name: str,
    amount: str | None,
    without: tuple[str, ...],
    filters: tuple[str, ...],
    **options: Any,
) -> None:
    """Write a stored result as an HTML page that works offline.

    PATH ends in .html. Revenue is summed over SOURCE, by default what was mined.
    """
    overrides = dict.fromkeys(without) | given(options)
    with database.result(name, filters) as result:
        click.echo(f"Wrote {result.report(path, source, amount=amount, **overrides)}.", err=True)


COMMANDS = (export, report)
