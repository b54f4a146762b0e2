"""These commands apply stored rules to baskets."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sqlrules.cli.command import MirroringCommand, given, option
from sqlrules.cli.running import DatabaseArgument, filter_option, name_option, on_database, without_option
from sqlrules.options.declaration import Group

if TYPE_CHECKING:
    import pyarrow as pa

    from sqlrules.result import Result

_SOURCE = "SOURCE is by default what was mined. It is read with the options of the run; another one, without --where."
_CART_OPTIONS = {"n", "rank_by", "segment", "fill", "only", "progress"}


def _command_for(method: str, summary: str, name: str | None = None) -> Callable[[Callable[..., None]], click.Command]:
    """Return a decorator that makes a command with the options of a method of `Result`."""

    def make(callback: Callable[..., None]) -> click.Command:
        json_option = option(
            "--json", "as_json", is_flag=True, group=Group.OUTPUT, help="Print all rows as JSON Lines."
        )
        arguments = click.argument("source", required=False), click.argument("database")
        for decorate in (on_database, without_option, json_option, filter_option, name_option, *arguments):
            callback = decorate(callback)
        settings = {"help": f"{summary}\n\n{_SOURCE}", "mirrors": f"sqlrules:Result.{method}"}
        return click.command(name or method, MirroringCommand, **settings)(callback)

    return make


def _method_command(method: str, summary: str) -> click.Command:
    @_command_for(method, summary)
    def command(database: DatabaseArgument, **options: Any) -> None:
        _run(lambda result, **arguments: getattr(result, method)(**arguments), database, **options)

    return command


@_command_for("recommend_all", "Recommend items for one --cart, or else for every basket.", name="recommend")
@option(
    "--cart",
    multiple=True,
    metavar="ITEM",
    group=Group.QUESTION,
    help="An item in the cart. Repeat the option for several. --segment is then a value, not a column.",
)
def recommend(database: DatabaseArgument, cart: tuple[str, ...], **options: Any) -> None:
    def call(result: "Result", **arguments: Any) -> "pa.Table | None":
        if not cart:
            return result.recommend_all(**arguments)
        if others := sorted(arguments.keys() - _CART_OPTIONS):
            raise click.UsageError(f"--cart reads no baskets and writes no table, so leave out {', '.join(others)}.")
        arguments.pop("progress", None)
        return result.recommend(cart, **arguments)

    _run(call, database, **options)


def _run(
    call: Callable[..., "pa.Table | None"],
    database: DatabaseArgument,
    name: str,
    filters: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Call a method of the stored result, and print its rows unless it has written them to a table."""
    from sqlrules.cli import printing
    from sqlrules.store.places import check_lasts

    into = options["into"]
    if into is not None and as_json:
        raise click.UsageError("--into writes a table and --json prints the rows. Choose one.")
    check_lasts(Path(database.path), into)
    with database.result(name, filters, "read" if into is None else "write") as result:
        rows = call(result, **given(options))
        if rows is None:
            click.echo(f"Wrote {into}.", err=True)
        else:
            (printing.print_json if as_json else printing.print_text)(result.database, rows, click.echo)


RECOMMENDING = (recommend, _method_command("backtest", "See how often the offers for unseen baskets are right."))
CHECKING = (
    _method_command("evaluate", "Count the rules again on any baskets."),
    _method_command("compare", "Tell which rules are stronger or weaker in -b than in -a."),
    _method_command("shortlist", "Pick the few rules that together cover most of a target."),
    _method_command("revenue", "Sum the lines that the rules touch, each line once."),
    _method_command("matches", "List the baskets that hold each rule's left side."),
)
