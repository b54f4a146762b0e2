"""Putting the page together from the files in page/."""

import base64
import hashlib
import html
import json
from pathlib import Path
from string import Template

from sqlrules.apply import evaluate
from sqlrules.apply.baskets import BasketRequest
from sqlrules.errors import require
from sqlrules.output.destination import FilePath, checked_path, replacing
from sqlrules.output.report.contents import gather
from sqlrules.output.report.provenance import amounts_note
from sqlrules.store.stored import OpenResult

_PAGE = Path(__file__).parent / "page"
_SCRIPTS = ("common.js", "overview.js", "scatter.js", "layout.js", "graph.js", "table.js", "main.js")


def write_report(result: OpenResult, path: FilePath, request: BasketRequest, verbatim: bool) -> Path:
    target = checked_path(result, path, (".html", ".htm"))
    require("plotly", "A report", "plotly")
    from plotly.offline import get_plotlyjs

    revenue = evaluate.amounts_of_some(result, request) if request.amount else None
    contents = gather(result, revenue, [amounts_note(request, verbatim)] if revenue else [], verbatim)
    scripts = {"plotly": get_plotlyjs(), "script": "\n".join(map(_read, _SCRIPTS))}
    page = Template(_read("page.html")).substitute(
        scripts,
        hashes=" ".join(map(_policy_hash, scripts.values())),
        title=html.escape(result.stored.name),
        style=_read("page.css"),
        # With no "<" in it, the data cannot end its element.
        data=json.dumps(contents, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
    )
    result.session.check_cancelled()
    with replacing(target) as file:
        file.write(page.encode())
    return target


def _read(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")


def _policy_hash(script: str) -> str:
    """How a Content-Security-Policy names the one script that has this text."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
