"""Putting the page together from the files in page/."""

import base64
import hashlib
import html
import json
from pathlib import Path
from string import Template

from sqlrules.apply import evaluate
from sqlrules.apply.baskets import Request
from sqlrules.errors import require
from sqlrules.output.destination import FilePath, checked_path, replacing
from sqlrules.output.report.contents import gather
from sqlrules.output.report.provenance import amounts_note
from sqlrules.store.stored import Reading

_PAGE = Path(__file__).parent / "page"
_SCRIPTS = ("common.js", "overview.js", "scatter.js", "layout.js", "graph.js", "table.js", "main.js")


def write_report(reading: Reading, path: FilePath, request: Request, verbatim: bool) -> Path:
    target = checked_path(reading, path, (".html", ".htm"))
    require("plotly", "A report", "plotly")
    from plotly.offline import get_plotlyjs

    revenue = evaluate.revenue(reading, request) if request.amount else None
    contents = gather(reading, revenue, [amounts_note(request, verbatim)] if revenue else [], verbatim)
    scripts = {"plotly": get_plotlyjs(), "script": "\n".join(map(_read, _SCRIPTS))}
    page = Template(_read("page.html")).substitute(
        scripts,
        hashes=" ".join(map(_policy_hash, scripts.values())),
        title=html.escape(reading.stored.name),
        style=_read("page.css"),
        # With no "<" in it, the data cannot end its element.
        data=json.dumps(contents, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
    )
    reading.session.check_cancelled()
    with replacing(target) as file:
        file.write(page.encode())
    return target


def _read(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")


def _policy_hash(script: str) -> str:
    """How a Content-Security-Policy names the one script that has this text."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
