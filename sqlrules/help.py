"""Completing a public call's docstring from the declarations of its arguments, which `--help` shows too.

The docstring in the source says what the call does and gives, so that an editor can show it. This module adds the
section on the arguments, and spells out `**options` in the signature.
"""

import inspect
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar, get_args

from sqlrules.checks import OneOf
from sqlrules.options.declaration import AUTO, Group, Option

F = TypeVar("F", bound=Callable[..., Any])

_WIDTH = 100
_GROUPS = list(Group)
_RETURNS = "Returns\n-------\n"
_explained: dict[Callable[..., Any], dict[str, Option]] = {}


def documented(*declarations: Mapping[str, Option], **own: Option) -> Callable[[F], F]:
    """Explain each argument of a call by the last of some declarations that has its name."""
    options = {name: option for declared in (*declarations, own) for name, option in declared.items()}

    def document(function: F) -> F:
        signature = _spelled_out(inspect.signature(function), options)
        parameters = [each for each in signature.parameters.values() if each.name != "self"]
        _explained[function] = {each.name: replace(options[each.name], default=each.default) for each in parameters}
        section = "".join(_entry(*each) for each in _explained[function].items())
        before, returns, after = inspect.cleandoc(function.__doc__ or "").partition(_RETURNS)
        function.__doc__ = f"{before}Parameters\n----------\n{section}\n{returns}{after}"
        function.__signature__ = signature  # type: ignore[attr-defined]
        return function

    return document


def arguments_of(function: Callable[..., Any]) -> dict[str, Option]:
    """Give a documented call's arguments. One that is required has the default `inspect.Parameter.empty`."""
    return _explained[function]


def _spelled_out(signature: inspect.Signature, options: Mapping[str, Option]) -> inspect.Signature:
    """Replace `**options: Unpack[SomeTypedDict]` by a parameter for each of its keys."""
    *parameters, last = signature.parameters.values()
    if last.kind is not last.VAR_KEYWORD:
        return signature
    (keys,) = get_args(last.annotation)
    for name, annotation in sorted(keys.__annotations__.items(), key=lambda key: _GROUPS.index(options[key[0]].group)):
        option = options[name]
        default = AUTO if option.is_automatic else None if option.default == () else option.default
        parameters.append(inspect.Parameter(name, last.KEYWORD_ONLY, default=default, annotation=annotation))
    return signature.replace(parameters=parameters)


@cache
def _entry(name: str, option: Option) -> str:
    facts = [f"one of {', '.join(map(repr, option.check.choices))}"] if isinstance(option.check, OneOf) else []
    facts += [] if option.default in (None, ..., inspect.Parameter.empty) else [f"default {option.default!r}"]
    heading = textwrap.fill(f"{name} : {'; '.join(facts)}" if facts else name, _WIDTH, subsequent_indent=" " * 8)
    return f"{heading}\n{textwrap.indent(textwrap.fill(option.help, _WIDTH), '    ')}\n"
