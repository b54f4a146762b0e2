"""Print pip's constraints for the lowest versions that pyproject.toml allows, with the extra `excel`."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
for requirement in [*project["dependencies"], *project["optional-dependencies"]["excel"]]:
    lower_bound = re.match(r"([\w.-]+)>=([\d.]+)", requirement)
    assert lower_bound, f"{requirement} must start with its lower bound."
    print("==".join(lower_bound.groups()))
