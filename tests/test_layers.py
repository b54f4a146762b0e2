"""Imports run one way, and every template is used."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
LAYERS = [
    *(
        "version",
        "errors",
        "checks",
        "options",
        "progress",
        "db",
        "grid",
        "sources",
        "counting",
        "transactions",
        "itemsets",
        "spark",
        "rules",
        "advice",
    ),
    *("store", "decode", "pipeline", "apply", "output", "result", "calls", "api", "cli", "__init__", "__main__"),
]
SOURCES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "sqlrules").rglob("*.py")}


def test_no_layer_imports_a_later_one():
    for path, code in SOURCES.items():
        layer = LAYERS.index(path.relative_to(ROOT / "sqlrules").parts[0].removesuffix(".py"))
        imported = re.findall(r"from sqlrules\.(\w+)", code) + ", ".join(
            re.findall(r"from sqlrules import (.*)", code)
        ).split(", ")
        assert [name for name in imported if name and LAYERS.index(name) > layer] == [], path


def test_every_template_is_used():
    code = "".join(SOURCES.values())
    templates = [path.relative_to(ROOT / "sql").with_suffix("").as_posix() for path in (ROOT / "sql").rglob("*.sql")]
    assert [name for name in templates if f'"{name}"' not in code] == []
