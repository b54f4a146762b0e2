"""The mark by which sqlrules knows its own tables and views.

The mark is a JSON text in the object's definition: in a table's CHECK, or a view's WHERE. Unlike a comment, that
survives EXPORT DATABASE. A copy has no mark, and a renamed object has the wrong one, so both are the user's.
"""

import json
import re
from dataclasses import dataclass, fields

from sqlrules.db.catalog import Entry, fold
from sqlrules.db.render import Sql, snippet

FORMAT = 2

_MARK = re.compile(r"""\('sqlrules (\{[^']*\})' IS NOT NULL\)""")


@dataclass(frozen=True)
class Mark:
    """The facts by which an object is known as part of a result.

    Every later format keeps these fields, so that this release can tell what it must not touch.
    """

    format: int
    result: str  # This is the name of the result's main table.
    suffix: str
    kind: str
    columns: list[str]  # These are the columns that sqlrules wrote.
    written_at: str

    @property
    def condition(self) -> Sql:
        """Return a SQL condition that is always true, and carries the mark as text."""
        described = json.dumps(vars(self)).replace("'", r"\u0027")
        return snippet("$mark IS NOT NULL", mark=f"sqlrules {described}")


def read_mark(entry: Entry) -> Mark | None:
    """Return the mark in an object's definition, or None if it has none that fits its name."""
    for described in map(json.loads, _MARK.findall(entry.definition)):
        mark = Mark(**{field.name: described[field.name] for field in fields(Mark)})
        if fold(mark.result + mark.suffix) == fold(entry.table.name):
            return mark
    return None
