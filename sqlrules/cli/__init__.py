"""The command line takes the arguments of a process, calls the public function or method, and prints the answer.

Start with `command`, which derives a command's options from a Python call, and `running`, which opens the database.
"""

import io
import os
import sys
from typing import Any

import click

from sqlrules.cli import applying, macros, mining, outputs, results
from sqlrules.db.termination import tidy_termination
from sqlrules.errors import SqlRulesError
from sqlrules.masking import masked
from sqlrules.version import __version__

_INTERRUPTED = 130
_TASKS = {
    "Find what sells together": mining.COMMANDS,
    "Look at a result, and share it": (results.show, *outputs.COMMANDS),
    "Recommend": applying.RECOMMENDING,
    "Check rules on other baskets, and count their revenue": applying.CHECKING,
    "Look after the database": (results.list_results, results.drop, *macros.COMMANDS),
}


class _Commands(click.Group):
    """The group of all commands. It lists them by task, and turns errors and Ctrl-C into messages and exit codes."""

    def main(self, *args: Any, **settings: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack an item's characters.
            sys.stdout.reconfigure(errors="backslashreplace")
        # On Windows, click would expand a quoted "exports/*.csv", and any *, ~ or %name% in SQL.
        return super().main(*args, windows_expand_args=False, **settings)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with tidy_termination():
                return super().invoke(ctx)
        except click.UsageError as error:  # The message may quote an argument that holds a secret.
            if (message := masked(error.format_message())) == error.format_message():
                raise
            raise click.UsageError(message, error.ctx) from None
        except SqlRulesError as error:
            raise click.ClickException(str(error)) from error
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.stdout.flush()
            # The database is closed by now. A normal exit could wait for, or crash in, a compiler thread.
            os._exit(_INTERRUPTED)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for task, commands in _TASKS.items():
            with formatter.section(task):
                formatter.write_dl([(f"{each.name:{width}}", each.get_short_help_str(100)) for each in commands])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="sqlrules")
def main() -> None:
    """Mine association rules inside DuckDB.

    \b
    sqlrules mine shop.duckdb sales --basket order_id --item product
    sqlrules mine :memory: orders.csv --basket "Order ID" --item Product
    """


for _commands in _TASKS.values():
    for _command in _commands:
        main.add_command(_command)
