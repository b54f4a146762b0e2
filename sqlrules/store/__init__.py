"""The store takes the tables of an analysis and writes them to the database as one result, which it also reads back.

Start with `kinds`, which describes each result's tables and columns. `publish` writes a result, `stored` reads one, and
`places` tells our own tables from the user's.
"""
