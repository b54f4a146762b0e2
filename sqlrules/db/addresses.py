"""Telling the address of a server or a service from the path of a local file."""

import re

# DuckDB takes a word before a colon for an extension's name. A single letter is a Windows drive.
_SCHEME = re.compile(r"\s*([a-z][\w+.-]+(?=:[/\\])|[a-z]\w+(?=:))", re.IGNORECASE)
_CONNECTION_STRING = re.compile(
    r"\s*(?=[^=/]+=[^=]*[ ;]\w[\w ]*=)(host|hostaddr|dbname|database|user|password|server|driver|dsn)=", re.IGNORECASE
)


def scheme_of(name: str) -> str | None:
    """Return the scheme of a URL, or a prefix such as DuckDB's `md:`, in lower case. A plain path gives None.

    >>> scheme_of("S3://sales/a.parquet"), scheme_of("md:shop"), scheme_of("C:/shop.duckdb")
    ('s3', 'md', None)
    """
    found = _SCHEME.match(name)
    return found[1].lower() if found else None


def is_url(name: str) -> bool:
    """Return whether a name is a URL. One slash after the colon is enough, because a Path merges two into one."""
    return (scheme := scheme_of(name)) is not None and name.lstrip()[len(scheme) + 1 :].startswith(("/", "\\"))


def is_connection_string(name: str) -> bool:
    """Return whether a name is a list of connection settings, such as `host=db dbname=shop`."""
    return bool(_CONNECTION_STRING.match(name))
