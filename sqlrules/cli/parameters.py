"""Command-line options, made from the Python ones so that the two cannot drift apart."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import Field, fields
from typing import Any, TypeVar

import click

from sqlrules import checks
from sqlrules.options import Options, SourceOptions

F = TypeVar("F", bound=Callable[..., Any])

_FIELDS = {field.name: field for field in fields(Options)}


def _support(text: str) -> float | str:
    return text if text == "auto" else float(text)


def _bins(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, Any] | None:
    """`age=4` is four bins, and `age=18,65` or `age=18,` are edges."""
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


_NUMBER = {"type": float, "metavar": "X"}
_ITEMS = {"multiple": True, "metavar": "ITEM", "callback": _none_if_absent}
_BY_CHECK: dict[checks.Check, dict[str, Any]] = {
    checks.whole: {"type": int, "metavar": "N"},
    checks.fraction: _NUMBER,
    checks.not_negative: _NUMBER,
    checks.support: {"type": _support, "metavar": "X"},
    checks.flag: {"is_flag": True},
    checks.names: {"multiple": True, "metavar": "COLUMN", "callback": _none_if_absent},
    checks.items: _ITEMS,
    checks.some_items: _ITEMS,
    checks.bins: {"multiple": True, "metavar": "COLUMN=BINS", "callback": _bins},
}


def _option(field: Field[Any]) -> Callable[[F], F]:
    """An option that is None unless it is given."""
    flag, help = field.name.replace("_", "-"), field.metadata["help"]
    settings = dict(_BY_CHECK.get(field.metadata["check"], {}))
    if "choices" in field.metadata:
        settings["type"] = click.Choice(field.metadata["choices"])
    if field.default:
        help += f" [default: {'on' if field.default is True else field.default}]"
    can_be_turned_off = field.metadata["check"] is checks.flag and field.default is not False
    spelling = f"--{flag}/--no-{flag}" if can_be_turned_off else f"--{flag}"
    spellings = [spelling, "-n"] if field.name == "n" else [spelling]
    presence: dict[str, Any] = {"required": True} if field.name == "within" else {"default": None}
    return click.option(*spellings, field.name, help=help, **presence, **settings)


def options_named(names: Iterable[str]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for name in reversed([name for name in names if name in _FIELDS]):
            command = _option(_FIELDS[name])(command)
        return command

    return decorate


def options_of(function: Callable[..., Any]) -> Callable[[F], F]:
    return options_named(inspect.signature(function).parameters)


name_option = click.option("--name", default="rules", show_default=True, help="The stored result.")


def inherited_options(command: F) -> F:
    """The options that read a source, for a command that otherwise takes them from the stored run."""
    names = [field.name for field in fields(SourceOptions)]
    help = "Do not inherit an option of the run, such as where or weight; repeats."
    without = click.option("--without", multiple=True, type=click.Choice(names), metavar="OPTION", help=help)
    return options_named(names)(without(command))


def overrides(without: tuple[str, ...], **options: Any) -> dict[str, Any]:
    """What `inherited_options` gives a command, as the arguments of a `Result` method."""
    return dict.fromkeys(without) | given(options)


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
