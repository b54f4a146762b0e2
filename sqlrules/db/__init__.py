"""Talking to DuckDB: one place renders SQL (`render`), and one place runs it (`session`)."""
