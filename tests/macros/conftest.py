import duckdb
import pytest

from sqlrules.macros import install


@pytest.fixture
def con(path):
    with duckdb.connect(path) as connection:
        install(connection)
        yield connection


@pytest.fixture(scope="module")
def shared_con(shared_con):
    install(shared_con)
    return shared_con
