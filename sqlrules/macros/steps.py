"""A WITH chain that is written step by step, as the engine makes one scratch table after another."""

from textwrap import indent

from sqlrules.db.render import Sql, SqlFile, Value, snippet


class Steps:
    """`view` and `table` add a block as a step, and give the name by which later steps read it."""

    def __init__(self) -> None:
        self._steps: list[str] = []

    def view(self, file: SqlFile, block: str, /, named: str | None = None, **inputs: Value) -> Sql:
        """A step that is worked out wherever it is read."""
        return self._add(named or block, "NOT MATERIALIZED", file.statement(block, **inputs))

    def table(self, file: SqlFile, block: str, /, named: str | None = None, **inputs: Value) -> Sql:
        """A step that is worked out once."""
        return self._add(named or block, "MATERIALIZED", file.statement(block, **inputs))

    @property
    def chain(self) -> Sql:
        return Sql(",\n\n".join(self._steps))

    def _add(self, name: str, how: str, query: Sql) -> Sql:
        self._steps.append(f"{name} AS {how} (\n{indent(query.code, '    ')}\n)")
        return snippet(name)


def value_of(column: str, step: Sql) -> Sql:
    """From a step of one row: what Python would have fetched, and filled in as a constant."""
    return snippet("(SELECT $column FROM $step)", column=snippet(column), step=step)
