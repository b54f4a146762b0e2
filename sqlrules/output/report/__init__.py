"""The report. The package takes a result of rules, and writes one HTML file that holds its data and its code.

Start with `writing`. `selection` chooses the rules, `contents` gathers the page's values, and page/ has its scripts.
"""

from sqlrules.output.report.writing import write_report

__all__ = ["write_report"]
