"""These commands write a stored result to a file."""

from typing import Any

import click

from sqlrules.cli.command import MirroringCommand, given
from sqlrules.cli.running import DatabaseArgument, filter_option, name_option, on_database, without_option


@click.command(cls=MirroringCommand, mirrors="sqlrules:Result.report")
@click.argument("database")
@click.argument("path")
@click.argument("source", required=False)
@name_option
@filter_option
@without_option
@on_database
def report(database: DatabaseArgument, path: str, name: str, filters: tuple[str, ...], **options: Any) -> None:
    """Write a stored result as an HTML page that works offline.

    PATH ends in .html. Themes come from what was mined. Revenue does too, unless SOURCE names other baskets.
    """
    with database.result(name, filters) as result:
        click.echo(f"Wrote {result.report(path, **given(options))}.", err=True)


@click.command(cls=MirroringCommand, mirrors="sqlrules:Result.export")
@click.argument("database")
@click.argument("path")
@name_option
@filter_option
@on_database
def export(database: DatabaseArgument, path: str, name: str, part: str | None, filters: tuple[str, ...]) -> None:
    """Write a stored result to a data file.

    PATH ends in .csv, .parquet, .jsonl or .xlsx.
    """
    with database.result(name, filters) as result:
        click.echo(f"Wrote {result.export(path, part)}.", err=True)


COMMANDS = (report, export)
