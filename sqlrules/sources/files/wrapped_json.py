"""Unwrap the array of records in a JSON document such as {"orders": [...]}, as web services write it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing
from sqlrules.sources.files.decoding import TextCopy
from sqlrules.sources.source import among, outer_column
from sqlrules.sources.wanted import WantedColumns


def unwrapped(session: Session, text: TextCopy, wanted: WantedColumns) -> Path:
    """Return the path of a JSON file's scratch copy, rewritten as the array inside it if that holds the records."""
    document = _only_object(text.path)
    if document is None or (wanted.named and _has_all(list(document), wanted.named)):
        return text.path
    arrays = {path: rows for path, rows in _arrays(document) if _has_all(_field_names(rows), wanted.named)}
    if len(arrays) > 1:
        raise SqlRulesError(
            f"{text.where} holds several arrays of records: {listing(arrays)}. "
            f"Name the columns with their array, as in item='{next(iter(arrays))}.name'."
        )
    for path, rows in arrays.items():
        text.path.write_text(json.dumps(rows), encoding="utf-8")
        session.note(f"{text.where}: the records were read from {path!r}.")
    return text.path


def _only_object(file: Path) -> dict[str, Any] | None:
    """Return the object that is all of a file, or None for an array, JSON Lines or faulty JSON."""
    with file.open(encoding="utf-8") as stream:
        if not stream.read(1024).lstrip().startswith("{"):
            return None
        stream.seek(0)
        first, second = stream.readline(), stream.readline()
        if second.startswith("{"):
            return None
        try:
            document: dict[str, Any] = json.loads(first + second + stream.read())
        except (ValueError, RecursionError):  # DuckDB reads the file next, and reports the fault.
            return None
    return document


def _arrays(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    """Yield each array of records or of lists, with its path, from an object and the objects inside it."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _arrays(value, f"{prefix}{name}.")
        elif isinstance(value, list) and value and isinstance(value[0], dict | list):
            yield prefix + name, value


def _field_names(rows: list[Any]) -> list[str]:
    return list({name for row in rows if isinstance(row, dict) for name in row})


def _has_all(names: list[str], named: list[str]) -> bool:
    return all(among(names, [outer_column(name, names)]) for name in named)
