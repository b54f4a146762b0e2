"""Output. The package takes an open result, and gives it to people and programs: as text, frames, files or a page.

Start with `summary` for `print`, `frames` for pandas and Polars, `export` for files, and `report` for the HTML page.
"""
