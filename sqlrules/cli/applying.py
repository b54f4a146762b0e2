"""The commands that apply rules to baskets."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sqlrules.cli.parameters import inherited_options, name_option, overrides
from sqlrules.cli.running import Command, DatabaseArgument, filter_option, on_database, progress_option
from sqlrules.options import MAX_RESULTS, OFFER_RANKINGS

if TYPE_CHECKING:
    import pyarrow as pa

    from sqlrules.result import Result

_SOURCE = "\n\nSOURCE is by default what was mined. Another one inherits the run's options, but not --where."

_AMOUNT = "A line's value, such as 'quantity * price'"
_by_option = click.option("--by", metavar="SQL", help="Count apart for each value of this, such as store.")
_amount_option = click.option("--amount", metavar="SQL", help=f"{_AMOUNT}, to add revenue.")


def _shared(command: Command) -> Command:
    """The arguments of all these commands. Apply it right above the function."""
    decorators: list[Callable[[Command], Command]] = [
        click.argument("database"),
        click.argument("source", required=False),
        name_option,
        filter_option,
        click.option("--into", metavar="TABLE", help="Write the rows to a table, rather than print them."),
        click.option("--json", "as_json", is_flag=True, help="Print all rows, as JSON Lines."),
        click.option(
            "--max-results", type=int, metavar="N", help=f"Most rows without --into. [default: {MAX_RESULTS}]"
        ),
        inherited_options,
        progress_option,
        on_database,
    ]
    for decorate in reversed(decorators):
        command = decorate(command)
    return command


def _offer_options(command: Command) -> Command:
    rank_by = "What makes an offer the best. [default: score if the rules have one, or else confidence]"
    only = "An item that may be offered; repeats. Or one table, query or file that lists them."
    command = click.option("--only", multiple=True, metavar="ITEM", callback=_lone_or_list, help=only)(command)
    command = click.option("--fill", is_flag=True, help="Fill the empty places with best sellers.")(command)
    return click.option("--rank-by", type=click.Choice(OFFER_RANKINGS), help=rank_by)(command)


def _lone_or_list(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> object:
    return values[0] if len(values) == 1 else values or None


def _run(
    call: Callable[..., "pa.Table | None"],
    database: DatabaseArgument,
    name: str,
    filters: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> None:
    from sqlrules.cli import printing
    from sqlrules.store.places import check_lasts

    into = options["into"]
    if into is not None and as_json:
        raise click.UsageError("--into writes a table and --json prints the rows. Choose one.")
    check_lasts(Path(database.path), into)
    with database.result(name, filters, "read" if into is None else "write") as result:
        rows = call(result, **overrides(**options))
        if rows is None:
            click.echo(f"Wrote {into}.", err=True)
        else:
            (printing.print_json if as_json else printing.print_text)(result.database, rows, click.echo)


@click.command(help="Recommend items for one --cart, or else for every basket." + _SOURCE)
@click.option("--cart", multiple=True, metavar="ITEM", help="An item in the cart; repeats. --segment is then a value.")
@click.option("-n", "--n", type=int, metavar="N", help="Items for each basket. [default: 5]")
@_offer_options
@_shared
def recommend(database: DatabaseArgument, cart: tuple[str, ...], **options: Any) -> None:
    def call(result: "Result", **arguments: Any) -> "pa.Table | None":
        if not cart:
            return result.recommend_all(**arguments)
        if others := sorted(arguments.keys() - {"n", "rank_by", "segment", "fill", "only", "progress"}):
            raise click.UsageError(f"--cart reads no baskets and writes no table, so leave out {', '.join(others)}.")
        arguments.pop("progress", None)
        return result.recommend(cart, **arguments)

    _run(call, database, **options)


@click.command(
    help="Hide an item of each basket, and see how often it is recommended. Mined baskets are refused." + _SOURCE
)
@click.option("-n", "--n", type=int, metavar="N", help="Items for each basket. [default: 10]")
@_offer_options
@_shared
def backtest(database: DatabaseArgument, **options: Any) -> None:
    _run(lambda result, **arguments: result.backtest(**arguments), database, **options)


@click.command(help="Recount the rules on any baskets." + _SOURCE)
@_by_option
@_amount_option
@_shared
def evaluate(database: DatabaseArgument, **options: Any) -> None:
    _run(lambda result, **arguments: result.evaluate(**arguments), database, **options)


@click.command(help="Tell which rules are stronger or weaker in -b than in -a." + _SOURCE)
@click.option("-a", "--a", required=True, metavar="SQL", help="A condition on the rows, such as the earlier period.")
@click.option("-b", "--b", required=True, metavar="SQL", help="Another. Both are added to --where.")
@_by_option
@_amount_option
@_shared
def compare(database: DatabaseArgument, **options: Any) -> None:
    _run(lambda result, **arguments: result.compare(**arguments), database, **options)


@click.command(help="Pick the few rules that together cover most of their one consequent." + _SOURCE)
@click.option("-n", "--n", type=int, metavar="N", help="Most rules, per segment. [default: 5]")
@_by_option
@_amount_option
@_shared
def shortlist(database: DatabaseArgument, **options: Any) -> None:
    _run(lambda result, **arguments: result.shortlist(**arguments), database, **options)


@click.command(help="Sum the lines that the rules touch, each line once." + _SOURCE)
@click.option("--amount", required=True, metavar="SQL", help=f"{_AMOUNT}.")
@_by_option
@_shared
def revenue(database: DatabaseArgument, **options: Any) -> None:
    _run(lambda result, **arguments: result.revenue(**arguments), database, **options)


@click.command(help="List each basket that holds a rule's antecedent." + _SOURCE)
@_shared
def matches(database: DatabaseArgument, **options: Any) -> None:
    _run(lambda result, **arguments: result.matches(**arguments), database, **options)


COMMANDS = (recommend, backtest, evaluate, compare, shortlist, revenue, matches)
