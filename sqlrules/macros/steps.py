"""A WITH chain that is written step by step, as the engine makes one scratch table after another."""

from textwrap import indent

from sqlrules.db.render import Sql, SqlFile, Value, snippet


class Steps:
    """A WITH chain under construction. `view` and `table` each add a block as a step, and return its name."""

    def __init__(self) -> None:
        self._steps: list[str] = []

    def view(self, file: SqlFile, block: str, /, named: str | None = None, **inputs: Value) -> Sql:
        """Add a step that DuckDB computes anew wherever it is read."""
        return self._add(named or block, "NOT MATERIALIZED", file.statement(block, **inputs))

    def table(self, file: SqlFile, block: str, /, named: str | None = None, **inputs: Value) -> Sql:
        """Add a step that DuckDB computes once and stores."""
        return self._add(named or block, "MATERIALIZED", file.statement(block, **inputs))

    @property
    def chain(self) -> Sql:
        return Sql(",\n\n".join(self._steps))

    def _add(self, name: str, how: str, query: Sql) -> Sql:
        self._steps.append(f"{name} AS {how} (\n{indent(query.code, '    ')}\n)")
        return snippet(name)


def value_of(column: str, step: Sql) -> Sql:
    """Return a subquery that reads one value from a step of one row."""
    return snippet("(SELECT $column FROM $step)", column=snippet(column), step=step)
