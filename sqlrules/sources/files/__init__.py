"""Open text files, workbooks, JSON and Parquet.

The package takes a path, a folder or a pattern, and the columns that a job wants. It gives a `Source`. Text files and
workbooks first become a table of text cells, whose columns are then given types. Start reading at `open_files` in
opening.py.
"""
