"""Recognise sources that name a server or a service, and refuse them with advice on how to read their data."""

from sqlrules.db.addresses import is_connection_string, is_url, scheme_of
from sqlrules.errors import SqlRulesError

_ATTACHABLE = ("postgres", "postgresql", "mysql", "mariadb", "sqlite", "duckdb", "ducklake", "md", "motherduck")
_OTHER_DATABASES = ("mssql", "sqlserver", "oracle", "redshift", "snowflake", "bigquery", "clickhouse", "jdbc", "odbc")


def is_remote(source: str) -> bool:
    """Return whether a source is a URL or the address of a database."""
    return is_url(source) or is_connection_string(source) or _system(source) in (*_ATTACHABLE, *_OTHER_DATABASES)


def refusal(source: str) -> SqlRulesError:
    """Return the error for a remote source. Its message does not repeat the address, which may hold a password."""
    cursor = "pass a cursor of the database's own driver as the source, after executing a SELECT on it"
    if _system(source) in _ATTACHABLE or is_connection_string(source):
        return SqlRulesError(
            "The source is the address of a database, not a table or a local file. Attach it to a DuckDB connection, "
            "as in ATTACH '...' AS shop (TYPE postgres, READ_ONLY), then pass that connection as the database and "
            f"'shop.sales' as the source. Or {cursor}."
        )
    if _system(source) in _OTHER_DATABASES:
        return SqlRulesError(
            f"The source is the address of a database, not a table or a local file. Instead, {cursor}."
        )
    return SqlRulesError(
        f"The source is a URL ({scheme_of(source)}://...), not a local file. Download it, or read it in a SELECT as "
        "the source, such as SELECT * FROM read_parquet('...'). Give DuckDB any password with CREATE SECRET."
    )


def _system(source: str) -> str:
    """Return an address's scheme without SQLAlchemy's driver, so that postgresql+psycopg gives postgresql."""
    return (scheme_of(source) or "").partition("+")[0]
