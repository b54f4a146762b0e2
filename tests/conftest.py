import os
from pathlib import Path

import duckdb
import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=10, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=200)
settings.register_profile("thorough", settings.get_profile("seeded"), derandomize=False, max_examples=1000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "shop.duckdb"


@pytest.fixture
def con(path):
    with duckdb.connect(path) as connection:
        yield connection


@pytest.fixture(scope="module")
def shared_con(tmp_path_factory):
    """One file for all examples of a property test. They are too small for a second thread to have any work."""
    with duckdb.connect(tmp_path_factory.mktemp("db") / "shared.duckdb", config={"threads": 1}) as connection:
        yield connection


@pytest.fixture(params=["apriori", "fpgrowth"])
def engine(request):
    return request.param


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    if not os.environ.get("SQLRULES_DATA"):
        pytest.skip("SQLRULES_DATA is not set")
    return Path(os.environ["SQLRULES_DATA"]).resolve()
