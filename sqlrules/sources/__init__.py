"""Read a user's source as lines, with one row for each item of a basket.

The package takes a table, a query, a file, a frame or an iterable, and the options for reading it. It gives `Lines`, a
relation with the columns segment, basket, item and weight. Start reading at `read_lines` in lines.py.
"""
