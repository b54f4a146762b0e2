"""Tell a file's format from its first bytes and its name. Other tools' formats are refused with advice."""

import re
from pathlib import Path

from sqlrules.errors import SqlRulesError
from sqlrules.options.declaration import SourceKind

_ORANGE_TYPE = rb"(?:[dcst]|discrete|continuous|string|time|basket)"
_JSON_START = rb"""\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[["'\d\s]"""
_FOREIGN = {
    rb"\ASQLite format 3": "a SQLite database. Pass pandas.read_sql('SELECT * FROM ...', sqlite3.connect(file))",
    rb"(?s)\A.{8}DUCK[^ -~]": "a DuckDB database. Give it as the database, and one of its tables as the source",
    rb"\AARROW1\0": "an Arrow or Feather file. Pass pyarrow.feather.read_table(file)",
    rb"\A(BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf)": "compressed, and not by gzip. Unpack it",
    rb"(?i)\A\W*<(!doctype|html|table|\?xml)\b": "HTML or XML. If a spreadsheet opens it, save it as CSV",
    rb"\Aversion https://git-lfs": "a pointer of Git LFS, and holds no data. Fetch it with git lfs pull",
    rb"(?ims)^@relation\s.*^@attribute\s": (
        "in Weka's ARFF format. Save it as CSV in Weka, and use shape='wide', or 'onehot' if each attribute is an item"
    ),
    rb"\A.*\n(?:%b\t)+%b\r?\n(?:class|meta|ignore|weight|[cmiw\t])*\r?\n" % (_ORANGE_TYPE, _ORANGE_TYPE): (
        "in Orange's tab format. Delete its second and third lines, and use shape='wide' or 'onehot'"
    ),
    rb"(?m)\A(?:[#%@].*\n)*(?:[\d ]+:[\d.]+:[\d. ]+\r?\n)*\d+ [\d ]+:[\d.]+:[\d. ]+\r?$": (
        "in SPMF's utility format. To mine its items, use delimiter=':', header=False, item='1' and split=' '"
    ),
    rb"\A(?:[A-Za-z]*\d+ ?: .+\n){3}": (
        "made of keys and lists. Use delimiter=':', header=False, basket='1', item='2', and split for the lists"
    ),
}


def is_parquet(file: Path) -> bool:
    """Return whether a file is Parquet, by its extension or, since Hive writes none, by its first bytes."""
    if file.suffix.lower() == ".parquet":
        return True
    with file.open("rb") as stream:
        return stream.read(5) == b"PAR1\x15"


def kind_of(file: Path, delimiter: str | None = None) -> SourceKind:
    """Tell what kind a file is. A `delimiter` says that it is text, even if it looks like another tool's format."""
    with file.open("rb") as stream:
        start = stream.read(1 << 16)
    if not start:
        raise SqlRulesError(f"The file {file} is empty.")
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return SourceKind.WORKBOOK
    if is_parquet(file):
        return SourceKind.PARQUET
    if re.search(r"\.(jsonl?|ndjson)(\.gz)?$", file.name, re.IGNORECASE) or re.match(_JSON_START, start):
        return SourceKind.JSON
    for signature, what in {} if delimiter else _FOREIGN.items():
        if re.search(signature, re.sub(rb"\r(?!\n)", b"\n", start)):
            raise SqlRulesError(f"{file} is {what}.")
    if file.suffix == ".basket" and re.search(rb"=[\d.]+\s*(,|$)", start) and not delimiter:
        raise SqlRulesError(f"{file} is in Orange's basket format. Delete each =quantity, and use shape='baskets'.")
    return SourceKind.TEXT
