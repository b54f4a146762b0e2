"""Show a small table as aligned text or as HTML. Users' text is escaped, so that it stays text in both."""

import html
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from sqlrules.db import types
from sqlrules.db.render import Relation, SqlFile, identifier
from sqlrules.db.session import Session

SQL = SqlFile("output/summary")


@dataclass(frozen=True)
class Grid:
    """A small table of values with a header, in which numeric columns are aligned to the right."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    def to_text(self) -> str:
        lines = [list(self.header), *([cell_text(cell) for cell in row] for row in self.rows)]
        widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
        layout = list(zip(widths, self._numeric(), strict=True))
        return "\n".join(
            "  ".join(_pad(cell, *column) for cell, column in zip(line, layout, strict=True)).rstrip() for line in lines
        )

    def to_html(self) -> str:
        sides = ["right" if numeric else "left" for numeric in self._numeric()]

        def line(tag: str, cells: Sequence[object]) -> str:
            pairs = zip(cells, sides, strict=True)
            inner = (f'<{tag} style="text-align:{side}">{html.escape(cell_text(cell))}</{tag}>' for cell, side in pairs)
            return f"<tr>{''.join(inner)}</tr>"

        body = "".join(line("td", row) for row in self.rows)
        # The class keeps a notebook from reading "$5 or $6" as mathematics.
        opening = '<table class="tex2jax_ignore mathjax_ignore">'
        return f"{opening}<thead>{line('th', self.header)}</thead><tbody>{body}</tbody></table>"

    def _numeric(self) -> list[bool]:
        return [any(isinstance(row[place], int | float) for row in self.rows) for place in range(len(self.header))]


def preview(session: Session, rows: Relation, shown: int) -> Grid:
    """Return the first rows of a relation as a grid.

    Numbers stay numbers so that they align, and all other values are shown as DuckDB shows them.
    """
    columns = session.columns(rows)
    cells = [
        identifier(name) if kind.id in types.NUMBERS else types.members_as_text(identifier(name), kind)
        for name, kind in columns.items()
    ]
    return Grid(list(columns), session.run(SQL.query("first_rows", rows=rows, cells=cells, shown=shown)))


def cell_text(cell: object) -> str:
    """Format a value for display. Control characters, which could steer a terminal, are written as escapes."""
    if cell is None:
        return "NULL"
    if isinstance(cell, float):
        return f"{cell:,.2f}" if abs(cell) >= 1 else f"{cell:#.3g}"
    if isinstance(cell, list):
        return ", ".join(map(cell_text, cell))
    return "".join(repr(char)[1:-1] if unicodedata.category(char) == "Cc" else char for char in str(cell))


def _width(text: str) -> int:
    """Return the number of terminal columns that text takes up."""
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else not unicodedata.combining(char) for char in text)


def _pad(text: str, width: int, right: bool) -> str:
    gap = " " * (width - _width(text))
    return gap + text if right else text + gap
