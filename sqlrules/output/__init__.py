"""A result for people to read: text, HTML, exports and the report."""
