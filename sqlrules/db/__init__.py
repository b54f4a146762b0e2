"""The layer that talks to DuckDB: it takes a database and blocks of SQL, and gives rows and scratch tables.

Start with `render`, which makes all SQL, and `session`, which runs it. `job` wraps each public call in a session.
"""
