"""Derive a command's options from a Python call, so that the two cannot drift apart, and group them in its help."""

import inspect
import re
from collections.abc import Callable, Collection
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

import click

from sqlrules import checks
from sqlrules.help import arguments_of
from sqlrules.options.declaration import Group, Option

_POSITIONAL = ("database", "source", "path")


class GroupedOption(click.Option):
    """A click option that knows the heading under which `--help` lists it."""

    def __init__(self, *spellings: Any, group: Group, **settings: Any) -> None:
        super().__init__(*spellings, **settings)
        self.group = group


def option(*spellings: str, group: Group, **settings: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Declare an option that only the command line has."""
    return click.option(*spellings, cls=GroupedOption, group=group, **settings)


class MirroringCommand(click.Command):
    """A command with an option for each argument of the call that `mirrors` names, as in "sqlrules:Result.export".

    The call is looked up only when this command is used, since importing DuckDB would slow down `sqlrules --help`.
    """

    def __init__(self, *arguments: Any, mirrors: str | None = None, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self._mirrors = mirrors

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*self._mirrored, *super().get_params(ctx)]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        for group in Group:
            members = [each for each in options if getattr(each, "group", Group.RUNNING) is group]
            if records := [record for each in members if (record := each.get_help_record(ctx))]:
                with formatter.section(group.value):
                    formatter.write_dl(records, col_max=26)

    @cached_property
    def _mirrored(self) -> list[click.Parameter]:
        arguments = arguments_of(resolve_name(self._mirrors)) if self._mirrors else {}
        return [_as_option(name, each, arguments) for name, each in arguments.items() if name not in _POSITIONAL]


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Turn a command's options into a call's arguments: those that were typed, and None for each of `--without`."""
    typed = {name: value for name, value in options.items() if value is not None}
    return dict.fromkeys(typed.pop("without", ())) | typed


def _as_option(name: str, declared: Option, others: Collection[str]) -> GroupedOption:
    """Make the click option for a declared argument. Its value is None unless the user types it."""
    flag, default, settings = _flag(name), declared.default, dict(_BY_CHECK.get(declared.check, {}))
    help = re.sub(r"`(\w+)`", lambda match: _flag(match[1]) if match[1] in others else match[1], declared.help)
    if isinstance(declared.check, checks.OneOf):
        settings["type"] = click.Choice(declared.check.choices)
    if declared.metavar:
        settings["metavar"] = declared.metavar
    if default is inspect.Parameter.empty:
        settings["required"] = True
    else:
        settings["default"] = None
        help += f" [default: {'on' if default is True else default}]" if default else ""
    can_be_turned_off = declared.check is checks.flag and default is not False
    spellings = [f"{flag}/--no-{flag.removeprefix('--')}" if can_be_turned_off else flag]
    spellings += [f"-{name}"] if len(name) == 1 else []
    help += " Repeat the option for several." if settings.get("multiple") else ""
    return GroupedOption([*spellings, name], group=declared.group, help=help, **settings)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _support(text: str) -> float | str:
    return text if text == "auto" else float(text)


def _bins(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, Any] | None:
    """Read `age=4` as four ranges, and `age=18,65` or `age=18,` as edges."""
    bins: dict[str, Any] = {}
    for text in texts:
        column, _equals, cuts = text.rpartition("=")
        try:
            bins[column] = [float(edge) for edge in cuts.split(",") if edge] if "," in cuts else int(cuts)
        except ValueError:
            column = ""
        if not column:
            raise click.BadParameter(f"{text!r} is neither like age=4 nor like age=18,40,65.")
    return bins or None


def _none_if_absent(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...] | None:
    return values or None


def _lone_or_several(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> object:
    return values[0] if len(values) == 1 else values or None


_NUMBER = {"type": float, "metavar": "X"}
_COLUMNS = {"multiple": True, "metavar": "COLUMN", "callback": _none_if_absent}
_ITEMS = {"multiple": True, "metavar": "ITEM", "callback": _none_if_absent}
# These are the click settings for an option, by the check that Python applies to it. Other options take plain text.
_BY_CHECK: dict[checks.Check, dict[str, Any]] = {
    checks.whole: {"type": int, "metavar": "N"},
    checks.fraction: _NUMBER,
    checks.not_negative: _NUMBER,
    checks.support: {"type": _support, "metavar": "X"},
    checks.flag: {"is_flag": True},
    checks.names: _COLUMNS,
    checks.date_and_time: _COLUMNS,
    checks.items: _ITEMS,
    checks.some_items: _ITEMS,
    checks.items_or_source: {**_ITEMS, "callback": _lone_or_several},
    checks.bins: {"multiple": True, "metavar": "COLUMN=N|EDGES", "callback": _bins},
}
