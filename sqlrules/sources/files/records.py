"""Splitting text into rows and cells in Python, for a file's first rows and for files that DuckDB would refuse."""

import csv
import re
from collections.abc import Iterable, Iterator

from sqlrules.errors import SqlRulesError
from sqlrules.sources.files.layout import NumberedRow


def records(lines: Iterable[str], delimiter: str, where: str, first_line: int = 1) -> Iterator[NumberedRow]:
    current = ""

    def watched() -> Iterator[str]:
        nonlocal current
        for current in lines:
            yield current.strip() if delimiter == " " else current

    reader = csv.reader(watched(), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = first_line
    while True:
        try:
            for cells in reader:
                yield line, cells
                line = first_line + reader.line_num
            return
        except csv.Error as error:
            if first_line + reader.line_num > line + 1 or current.count('"') % 2:
                raise SqlRulesError(
                    f"{where}, line {line:,}: a quote opens and is not closed at the end of a value ({error}). "
                    'Put the value in quotes, and double each quote inside it: "12"" pizza".'
                ) from error
        yield line, _loosely(current.rstrip("\r\n"), delimiter)
        line += 1


def _loosely(line: str, delimiter: str) -> list[str]:
    """Quotes that do not enclose a whole value are part of it.

    >>> _loosely('1,"Big" pizza,"a, b" ', ",")
    ['1', '"Big" pizza', 'a, b']
    """
    mark = re.escape(delimiter)
    fields = re.findall(rf' *"((?:[^"]|"")*)" *{mark}|([^{mark}]*){mark}', line + delimiter)
    return [quoted.replace('""', '"') or bare for quoted, bare in fields]
