"""From a file's bytes to a file of UTF-8, which is all that DuckDB reads without a download."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from itertools import dropwhile, islice
from pathlib import Path

from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.sources.files.paths import scratch_file

_CHUNK = 1 << 16  # chardet reads three of these
# Among more candidates, a short file of Western text is often taken for another script.
_CANDIDATES = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def as_utf8(session: Session, file: Path, encoding: str | None, keep_bom: bool = True) -> Path:
    """The file itself if it is plain UTF-8, or else a decoded copy."""
    name = codecs.lookup(encoding or _detect(session, file)).name
    if name == "cp1252" and not encoding:
        session.note(f"{file.name} was read as Windows-1252. If its letters look wrong, name its encoding.")
    if (name in ("ascii", "utf-8") or (name == "utf-8-sig" and keep_bom)) and not _is_gzip(file):
        return file
    copy = scratch_file(session)
    with copy.open("w", encoding="utf-8", newline="") as out:
        out.writelines(_decoded(session, file, name))
    return copy


def check_utf8(session: Session, file: Path) -> None:
    """Raise an error that names the first line which is not UTF-8."""
    for _ in _decoded(session, file, "utf-8"):
        pass


def _detect(session: Session, file: Path) -> str:
    import chardet

    # Only bytes beyond ASCII tell encodings apart, so the sample skips to the first of them, however late.
    chunks = _chunks(session, file)
    sample = b"".join([next(chunks, b""), *islice(dropwhile(bytes.isascii, chunks), 2)])
    if encoding := chardet.detect(sample, include_encodings=_CANDIDATES)["encoding"]:
        return encoding
    raise SqlRulesError(f"{file} is not text, Parquet or a workbook. If it is text, name its encoding.")


def _decoded(session: Session, file: Path, encoding: str) -> Iterator[str]:
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    try:
        for chunk in _chunks(session, file):
            text = decoder.decode(chunk)
            line += text.count("\n")
            yield text
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        line += error.object[: error.start].count(b"\n") if isinstance(error, UnicodeDecodeError) else 0
        raise SqlRulesError(
            f"{file}, line {line:,}: the text is not valid {encoding}. "
            "Name its encoding (--encoding), or save it as UTF-8."
        ) from error


def _chunks(session: Session, file: Path) -> Iterator[bytes]:
    stream: io.BufferedIOBase
    try:
        with gzip.open(file) if _is_gzip(file) else file.open("rb") as stream:
            while chunk := stream.read(_CHUNK):
                session.check_cancelled()
                yield chunk
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise SqlRulesError(f"The gzip file {file} is damaged or cut short: {error}") from error


def _is_gzip(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(2) == b"\x1f\x8b"
