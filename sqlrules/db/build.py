"""SQL whose width varies with the job, built by sqlglot: lists, conditions, projections and unions."""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce

from sqlglot import exp

from sqlrules.db.render import Query, Relation, Sql, Value, generate, identifier, steps_of, to_sql


def array(values: Iterable[Value]) -> Sql:
    return _built(lambda members: exp.Array(expressions=members), values)


def struct(fields: Mapping[str, Value]) -> Sql:
    def build(values: list[exp.Expr]) -> exp.Expr:
        names = (exp.Var(this=identifier(name).code) for name in fields)
        pairs = [exp.PropertyEQ(this=name, expression=value) for name, value in zip(names, values, strict=True)]
        return exp.Anonymous(this="struct_pack", expressions=pairs)

    return _built(build, fields.values())


def all_of(conditions: Iterable[Value]) -> Sql:
    """Join conditions with AND. An empty list gives TRUE."""
    return _built(lambda parts: exp.and_(*map(exp.paren, parts), copy=False) if parts else exp.true(), conditions)


def aliased(value: Value, name: str) -> Sql:
    return _built(lambda parts: exp.Alias(this=parts[0], alias=parts[1]), [value, identifier(name)])


def select(name: str, source: Relation, columns: Iterable[Sql] = (), where: Sql | None = None) -> Query:
    """Return a query of the `columns` of the rows that meet `where`. By default it has all columns and all rows."""

    def build(parts: list[exp.Expr]) -> exp.Expr:
        table, condition, *projection = parts
        query = exp.Select(expressions=projection or [exp.Star()]).from_(table, copy=False)
        return query.where(condition, copy=False) if where else query

    return Query(name, _built(build, [source, where, *columns]))


def union_all(name: str, sources: Iterable[Relation]) -> Query:
    """Return a query of all the rows of one or more relations that have the same columns."""

    def build(tables: list[exp.Expr]) -> exp.Expr:
        selects: list[exp.Query] = [exp.Select(expressions=[exp.Star()]).from_(each, copy=False) for each in tables]
        return reduce(lambda above, below: exp.Union(this=above, expression=below, distinct=False), selects)

    return Query(name, _built(build, sources))


def _built(build: Callable[[list[exp.Expr]], exp.Expr], values: Iterable[Value]) -> Sql:
    """Generate the SQL of the tree that `build` makes. Each value enters the tree as a leaf of finished SQL."""
    parts = [to_sql(value) for value in values]
    return Sql(generate(build([exp.Var(this=part.code) for part in parts])), steps_of(parts))
