"""Serving takes a stored result, and gives a `Recommender` that answers one cart after another without a database.

Start with `recommender`. `loading` builds one from a result.
"""
