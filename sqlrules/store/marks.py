"""The mark by which sqlrules knows its own tables and views.

It is a JSON text in the object's definition: in a table's CHECK, or a view's WHERE. Unlike a comment, that survives
EXPORT DATABASE. A copy has no mark, and a renamed object has the wrong one, so both are the user's.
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
    """Every later format keeps these fields, so that this release can tell what it must not touch."""

    format: int
    result: str  # the name of the result's main table
    suffix: str
    kind: str
    columns: list[str]  # those that sqlrules wrote
    written_at: str

    @property
    def condition(self) -> Sql:
        """Always true."""
        described = json.dumps(vars(self)).replace("'", r"\u0027")
        return snippet("$mark IS NOT NULL", mark=f"sqlrules {described}")


def read_mark(entry: Entry) -> Mark | None:
    for described in map(json.loads, _MARK.findall(entry.definition)):
        mark = Mark(**{field.name: described[field.name] for field in fields(Mark)})
        if fold(mark.result + mark.suffix) == fold(entry.table.name):
            return mark
    return None
