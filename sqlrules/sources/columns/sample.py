"""Some rows of a source as text, by which its columns are judged at a cost that does not grow with its size."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from sqlrules.db import build, types
from sqlrules.db.render import Sql, SqlFile, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.sources.source import Source

SQL = SqlFile("sources/columns")

Values: TypeAlias = Sequence[str | None]

SAMPLE_ROWS = 1_000
# A property holds for a column if it holds for this share of its values. Real exports have stray rows.
NEARLY_ALL = 0.95
MISSING = {"", "na", "n/a", "nan", "null", "none", "-"}
_NUMBER = re.compile(r"\W{0,3}?([-−(]?)\W{0,2}(\d[\d.,' ]*)\W{0,3}?(-?)")


class Sampler(Protocol):
    """A way to look at the rows of a source, be it in DuckDB or on Spark."""

    @property
    def names(self) -> list[str]:
        """The source's columns that hold single values rather than lists or records."""

    def rows(self, names: list[str], key: str | None = None, values: Values = ()) -> list[tuple[str | None, ...]]:
        """Return some columns of up to SAMPLE_ROWS rows as text.

        They are the first rows, or those with some values of a key. With a key but no values, the key is NULL in them.
        """

    def count_distinct(self, keys: list[tuple[str, ...]]) -> list[int]:
        """Count the distinct values of each key in the whole source. A key is one or more columns."""


@dataclass(frozen=True)
class SampledRows:
    """The values of some columns in the same few rows."""

    columns: dict[str, Values]
    is_whole: bool  # This is true if the sample holds all the rows that were asked for.

    @classmethod
    def of(cls, sampler: Sampler, names: list[str], key: str | None = None, values: Values = ()) -> "SampledRows":
        """Take a sample. The header that joining several exports leaves among the rows is not part of it."""
        rows = sampler.rows(names, key, values)
        kept = [row for row in rows if list(row) != names]
        return cls({name: [row[place] for row in kept] for place, name in enumerate(names)}, len(rows) < SAMPLE_ROWS)

    def __getitem__(self, name: str) -> Values:
        return self.columns[name]

    def keys(self, names: Sequence[str]) -> list[Hashable]:
        """Return each row's key in some columns, which is None if any of its parts is."""
        return [None if None in key else key for key in zip(*(self[name] for name in names), strict=True)]


def given(values: Values) -> list[str]:
    """Return the values that are neither NULL nor a mark for a missing one."""
    missing = {value for value in set(values) if value is None or value.strip().lower() in MISSING}
    return [value for value in values if value is not None and value not in missing]


def follows_from(keys: Sequence[Hashable], values: Sequence[Hashable], share: float = NEARLY_ALL) -> bool:
    """Return whether nearly every key that has several rows has just one value on them. None does not count."""
    by_key: defaultdict[Hashable, list[Hashable]] = defaultdict(list)
    for key, value in zip(keys, values, strict=True):
        if key is not None and value is not None:
            by_key[key].append(value)
    agree = [len(set(own)) == 1 for own in by_key.values() if len(own) > 1]
    return sum(agree) >= share * len(agree)


def are_equivalent(one: Sequence[Hashable], other: Sequence[Hashable]) -> bool:
    """Return whether two columns group the rows in just the same way, so that either gives the same result."""
    return len(set(one)) == len(set(other)) == len(set(zip(one, other, strict=True)))


def number(text: str | None) -> float | None:
    """Read a number roughly, with either decimal mark and any currency sign. Return None for any other text.

    >>> [number(text) for text in ("1,234.50", "0,90 €", "($5)", "2 kg")]
    [1234.5, 0.9, -5.0, None]
    """
    if not (match := _NUMBER.fullmatch(text or "")):
        return None
    whole, fraction = re.sub(r"[.,](?=\d*$)", "|", match[2].strip()).partition("|")[::2]
    value = float(f"{re.sub('[^0-9]', '', whole)}.{fraction or 0}")
    return -value if match[1] or match[3] else value


def numbers(values: Values) -> list[float]:
    """Return a column's numbers, or nothing unless nearly all the values that it has are numbers."""
    texts = given(values)
    read = {text: number(text) for text in set(texts)}
    found = [value for text in texts if (value := read[text]) is not None]
    return found if len(found) >= NEARLY_ALL * len(texts) - 1 else []


@dataclass(frozen=True)
class LocalSampler:
    """The `Sampler` of a source that DuckDB reads."""

    session: Session
    source: Source

    @property
    def names(self) -> list[str]:
        return [name for name in self.source.names if not types.holds(self.source.columns[name], types.NESTED)]

    def rows(self, names: list[str], key: str | None = None, values: Values = ()) -> list[tuple[str | None, ...]]:
        chosen: Sql | bool = True
        if key:
            kind = types.plain(self.source.columns[key])
            typed = [snippet("CAST($value AS $type)", value=value, type=kind) for value in values]
            chosen = snippet("$key IN ($values)" if values else "$key IS NULL", key=identifier(key), values=typed)
        texts = [types.as_text(identifier(name), self.source.columns[name]) for name in names]
        return self.session.run(
            SQL.query("sample", source=self.source.table, texts=texts, chosen=chosen, rows=SAMPLE_ROWS)
        )

    def count_distinct(self, keys: list[tuple[str, ...]]) -> list[int]:
        columns = [list(map(identifier, key)) for key in keys]
        counts = [snippet("count(DISTINCT ($columns))", columns=each) for each in columns]
        return list(self.session.row(build.select("distinct_values", self.source.table, counts)))
