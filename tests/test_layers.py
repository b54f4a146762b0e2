"""Imports run one way, between stages and within them."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent
LAYERS = [
    *(
        "version",
        "masking",
        "errors",
        "checks",
        "measures",
        "options",
        "help",
        "analysis",
        "progress",
        "db",
        "grid",
        "compiled",
        "sources",
        "counting",
    ),
    *("transactions", "chance", "itemsets", "task", "spark", "rules", "advice", "store", "findings"),
    *("mining", "apply", "recommending", "macros", "output", "result", "pipeline", "exploring"),
    *("api", "cli", "__init__", "__main__"),
]
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_text(encoding="utf-8"))
    for path in (ROOT / "sqlrules").rglob("*.py")
}


def imported_modules(tree):
    """Those imported inside functions or only for type checking too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("sqlrules"):
            for name in node.names:
                meanings = (f"{node.module}.{name.name}", node.module, f"{node.module}.{name.name}.__init__")
                yield next((each for each in meanings if each in TREES), f"{node.module}.__init__")


IMPORTS = {module: set(imported_modules(tree)) for module, tree in TREES.items()}


def test_no_layer_imports_a_later_one():
    def layer(module):
        return LAYERS.index(module.split(".")[1])

    assert [(module, each) for module in IMPORTS for each in IMPORTS[module] if layer(each) > layer(module)] == []


def test_there_is_no_import_circle_at_any_depth():
    assert set(TopologicalSorter(IMPORTS).static_order()) == set(TREES)


def test_a_class_name_has_one_meaning():
    names = Counter(node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
