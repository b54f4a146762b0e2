"""Decode a file into a scratch copy in UTF-8 with plain line ends, which is what DuckDB reads."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile, islice
from pathlib import Path

from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.options.source import SourceOptions
from sqlrules.sources.files.paths import scratch_file

_CHUNK = 1 << 16
# Only these encodings are tried. With more, a short Western file is often taken for another script.
_CANDIDATES = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# Hive's and GS1's separators become spaces for detection, or they would make the file look binary.
_SEPARATORS = bytes.maketrans(b"\x01\x02\x1c\x1d\x1e\x1f", b"      ")


@dataclass(frozen=True)
class TextCopy:
    """A scratch copy of a file or a sheet as UTF-8 text."""

    path: Path
    where: str  # Messages name the file, and any sheet, with this text.
    delimiter: str | None  # The delimiter is None if it is still to be detected.
    is_bare: bool = False  # This is true for ASCII without spaces, tabs or quotes, which needs no trimming.


def decode(session: Session, file: Path, options: SourceOptions) -> TextCopy:
    """Copy a text file to a scratch file in UTF-8, unpacking gzip and detecting the encoding unless it is given."""
    encoding = options.encoding or _detect(session, file)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    copy, is_bare = scratch_file(session), True
    try:
        with copy.open("w", encoding="utf-8", newline="") as out:
            for chunk in chain(_chunks(session, file), [b""]):
                # Drop a byte order mark and DOS's end-of-file mark.
                text = decoder.decode(chunk, final=not chunk).removeprefix("\ufeff").removesuffix("\x1a")
                is_bare = is_bare and text.isascii() and " " not in text and '"' not in text and "\t" not in text
                out.write(text)
    except UnicodeError as error:
        in_chunk = error.object[: error.start].count(b"\n") if isinstance(error, UnicodeDecodeError) else 0
        raise SqlRulesError(
            f"{file}, line {line_ends(copy) + in_chunk + 1:,}: the text is not valid {encoding}. "
            "Name its encoding (--encoding), or save it as UTF-8."
        ) from error
    return TextCopy(copy, str(file), options.delimiter, is_bare)


def line_ends(file: Path) -> int:
    """Count the line ends in a file."""
    with file.open("rb") as stream:
        return sum(line.endswith(b"\n") for line in stream)


def _detect(session: Session, file: Path) -> str:
    # Plain ASCII fits most encodings, so the sample starts at the first chunk that holds anything else.
    telling = dropwhile(lambda chunk: chunk.isascii() and b"\0" not in chunk, _chunks(session, file))
    if not (sample := b"".join(islice(telling, 2))):
        return "utf-8"
    import chardet

    if not (encoding := chardet.detect(sample.translate(_SEPARATORS), include_encodings=_CANDIDATES)["encoding"]):
        raise SqlRulesError(f"{file} is not text, Parquet or a workbook. If it is text, name its encoding.")
    if encoding == "Windows-1252":
        session.note(f"{file.name} was read as Windows-1252. If its letters look wrong, name its encoding.")
    return encoding


def _chunks(session: Session, file: Path) -> Iterator[bytes]:
    try:
        with file.open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if raw.peek().startswith(b"\x1f\x8b") else raw
            yield from session.until_cancelled(iter(lambda: stream.read(_CHUNK), b""))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise SqlRulesError(f"The gzip file {file} is damaged or cut short: {error}") from error
