"""The commands share what is here: the database argument, the connection's settings, and messages on standard error."""

import functools
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from sqlrules import api
from sqlrules.cli.command import option
from sqlrules.errors import SqlRulesError
from sqlrules.options.declaration import Group
from sqlrules.options.source import SourceOptions

if TYPE_CHECKING:
    import duckdb

    from sqlrules.db.connect import Access
    from sqlrules.result import Result

Command = Callable[..., None]

name_option = option("--name", default="rules", show_default=True, group=Group.COLUMNS, help="The stored result.")
filter_option = option(
    "--filter",
    "filters",
    multiple=True,
    metavar="SQL",
    group=Group.QUESTION,
    help="Use only the rows of the result that meet this condition, such as lift > 3.",
)
without_option = option(
    "--without",
    multiple=True,
    type=click.Choice(list(SourceOptions.declared())),
    metavar="OPTION",
    group=Group.COLUMNS,
    help="Do not inherit this option of the run, such as where or weight. Repeat the option for several.",
)
_running_option = functools.partial(option, group=Group.RUNNING)


@dataclass(frozen=True)
class DatabaseArgument:
    """The DATABASE that a command was given, with the settings to open it with."""

    path: str
    threads: int | None
    memory_limit: str | None

    @contextmanager
    def open(self, access: "Access") -> Iterator["duckdb.DuckDBPyConnection"]:
        """Connect to the database for the length of a block, with the threads and memory limit that were given."""
        from sqlrules.db.connect import connect
        from sqlrules.db.failures import explained_errors
        from sqlrules.db.render import identifier, snippet, text

        with explained_errors(), connect(self.path, access) as connection:
            for name, value in (("threads", self.threads), ("memory_limit", self.memory_limit)):
                try:
                    with explained_errors():
                        if value is not None:
                            connection.execute(text(snippet("SET $name = $value", name=identifier(name), value=value)))
                except SqlRulesError as error:
                    raise SqlRulesError(f"Cannot set {name} to {value!r}: {error}") from error
            yield connection

    @contextmanager
    def result(self, name: str, filters: tuple[str, ...], access: "Access" = "read") -> Iterator["Result"]:
        """Open the database and yield the stored result `name`, narrowed by each of the filters."""
        with self.open(access) as connection:
            yield functools.reduce(lambda result, each: result.filter(each), filters, api.load(connection, name))


def on_database(command: Command) -> Command:
    """Turn a command's DATABASE argument and the connection's options into a `DatabaseArgument`.

    Apply it right above the function.
    """

    @functools.wraps(command)
    def run(database: str, **options: Any) -> None:
        with connection_settings(database, options) as argument:
            command(argument, **options)

    return with_connection_options(run)


def with_connection_options(command: Command) -> Command:
    """Give a command the options that `connection_settings` takes."""
    options = [
        _running_option("--show-sql", is_flag=True, help="Show every statement as it runs."),
        _running_option("--memory-limit", metavar="SIZE", help="DuckDB's memory limit, such as 4GB."),
        _running_option(
            "--threads", type=click.IntRange(1, 4096), metavar="N", help="Threads to use. [default: all cores]"
        ),
    ]
    return functools.reduce(lambda decorated, decorate: decorate(decorated), options, command)


@contextmanager
def connection_settings(path: str, options: dict[str, Any]) -> Iterator[DatabaseArgument]:
    """Take the connection's options out of a command's, and show its notes on standard error while it runs."""
    show_sql = options.pop("show_sql")
    if show_sql and "progress" in options:
        options["progress"] = options["progress"] or False  # The two would draw over each other.
    with _messages(logging.DEBUG if show_sql else logging.WARNING):
        yield DatabaseArgument(path, options.pop("threads"), options.pop("memory_limit"))


@contextmanager
def _messages(level: int) -> Iterator[None]:
    """Print the log messages of sqlrules from `level` up on standard error, for the length of a block."""
    log, handler = logging.getLogger("sqlrules"), logging.StreamHandler()
    before = log.level
    log.setLevel(level)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(before)
