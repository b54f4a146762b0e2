"""Putting the page together from the files in page/."""

import base64
import gzip
import hashlib
import html
import json
from pathlib import Path
from string import Template

from sqlrules.apply.baskets import BasketRequest
from sqlrules.output.destination import FilePath, checked_path, replacing
from sqlrules.output.report.contents import PageContents, gather
from sqlrules.store.stored import OpenResult

EXTENSIONS = (".html", ".htm")

_PAGE = Path(__file__).parent / "page"
# The scripts run as one module, in which each uses only those before it.
_SCRIPTS = (
    *("text.js", "data.js", "address.js", "search.js", "narrowing.js", "parts.js", "sheets.js"),
    *("view_themes.js", "view_products.js", "view_rules.js", "view_rule.js", "sharing.js", "main.js"),
)
_COMPRESSION = 4  # gzip's own default takes ten times as long, for a file that is a tenth smaller.


def write_report(result: OpenResult, path: FilePath, request: BasketRequest, verbatim: bool) -> Path:
    """Write a result's page to an HTML file, and return the file's path."""
    target = checked_path(result, path, EXTENSIONS)
    return write_page(result, target, gather(result, request, verbatim))


def is_report(path: Path) -> bool:
    """Return whether a file is a page that this or an earlier release wrote."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(1_000)
    return b"<title>What sells together" in start and b"default-src 'none'; script-src 'sha256-" in start


def write_page(result: OpenResult, target: Path, contents: PageContents) -> Path:
    """Put the page's values, styles and scripts into one file."""
    result.session.report("Writing the page")
    script = "\n".join(map(_read, _SCRIPTS))
    page = Template(_read("page.html")).substitute(
        title=html.escape(result.stored.name),
        style=_read("page.css"),
        # With no "<" in it, the data cannot end its element.
        report=_json(contents.report).replace("<", "\\u003c"),
        tables=_base64(gzip.compress(_json(contents.tables).encode(), _COMPRESSION, mtime=0)),
        script=script,
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
    )
    result.session.check_cancelled()
    with replacing(target) as file:
        file.write(page.encode())
    return target


def _read(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
