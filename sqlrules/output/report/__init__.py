"""The report: one HTML file that holds its data and its code, and can reach nothing else."""

from sqlrules.output.report.writing import write_report

__all__ = ["write_report"]
