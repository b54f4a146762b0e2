"""Writing a result to a file, in the format that its extension names."""

from pathlib import Path

from sqlrules.output.destination import FilePath, checked_path, replacing
from sqlrules.output.formats import csv, json_lines, parquet, xlsx
from sqlrules.output.formats.rows import ExportRows
from sqlrules.store.stored import OpenResult

_WRITERS = {
    ".csv": csv.write,
    ".parquet": parquet.write,
    ".jsonl": json_lines.write,
    ".ndjson": json_lines.write,
    ".json": json_lines.write,
    ".xlsx": xlsx.write,
}


def export(result: OpenResult, path: FilePath, part: str | None = None) -> Path:
    target = checked_path(result, path, _WRITERS)
    result.session.report("Sorting the result")
    rows = ExportRows(result, result.stored.kind.name if part is None else part)
    with replacing(target) as file:
        _WRITERS[target.suffix.lower()](rows, file)
    return target
