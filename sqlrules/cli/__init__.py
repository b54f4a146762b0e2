"""The command line. It mirrors the Python functions, option for option."""

import io
import os
import sys
from typing import Any

import click

from sqlrules.cli import applying, macros, mining, outputs, profiling, results
from sqlrules.db.termination import tidy_termination
from sqlrules.errors import SqlRulesError
from sqlrules.masking import masked
from sqlrules.version import __version__

_INTERRUPTED = 130


class _Commands(click.Group):
    def main(self, *args: Any, **settings: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack an item's characters
            sys.stdout.reconfigure(errors="backslashreplace")
        # On Windows, click would expand a quoted "exports/*.csv", and any *, ~ or %name% in SQL.
        return super().main(*args, windows_expand_args=False, **settings)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with tidy_termination():
                return super().invoke(ctx)
        except click.UsageError as error:  # it may quote an argument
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

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="sqlrules")
def main() -> None:
    """Mine association rules inside DuckDB.

    \b
    sqlrules mine shop.duckdb sales --basket order_id --item product
    sqlrules mine :memory: orders.csv --basket "Order ID" --item Product
    """


for _module in (mining, profiling, results, applying, outputs, macros):
    for _command in _module.COMMANDS:
        main.add_command(_command)
