"""Write the `mine` command that gives the same rules as a run of `explore`."""

import shlex
from collections.abc import Iterator

from sqlrules import checks
from sqlrules.masking import masked
from sqlrules.options.mining import RuleOptions


def mine_command(database: str, source: str, options: RuleOptions, into: str) -> str:
    """Return the command, quoted for a POSIX shell. What `mine` finds by itself is left for it to find."""
    words = ["sqlrules", "mine", _quoted(database), _quoted(source)]
    for name, option in options.declared().items():
        value, flag = getattr(options, name), f"--{name.replace('_', '-')}"
        if option.is_automatic and name in options.automatic:
            continue
        if option.is_automatic and not value:
            words.append(f"--without {name}")
        elif value != option.default:
            words += _spelled(flag, value)
    return masked(" ".join([*words, "--into", _quoted(into)]))


def _spelled(flag: str, value: object) -> Iterator[str]:
    if isinstance(value, bool):
        yield flag if value else f"--no-{flag.removeprefix('--')}"
    elif isinstance(value, dict):  # The edges of bins end in a comma, which tells one edge from a number of bins.
        yield from (f"{flag} " + _quoted(f"{name}={','.join(map(str, edges))},") for name, edges in value.items())
    else:
        yield from (f"{flag} {_quoted(str(each))}" for each in checks.several(value))


def _quoted(word: str) -> str:
    """Quote a word for the shell. SQL is full of single quotes, and so reads better between double ones."""
    if "'" in word and not set(word) & set("$`\\!"):
        return '"' + word.replace('"', '\\"') + '"'
    return shlex.quote(word)
