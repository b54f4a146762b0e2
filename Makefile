PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest

.PHONY: demo test test-slow test-lowest lint benchmark sql

demo: .venv/core
	$(BIN)/python examples/make_shop.py shop.duckdb
	$(BIN)/sqlrules explore orders.csv

test: .venv/test .venv/duckdb1
	$(BIN)/pytest -n auto --dist loadgroup -m "not slow"

test-slow: .venv/test .venv/lint .venv/duckdb1 .venv/duckdb1.4 .venv/spark .venv/dbt
	$(BIN)/pytest -n auto --dist loadgroup -m slow
	HYPOTHESIS_PROFILE=long $(BIN)/pytest -n auto --dist loadgroup -m "hypothesis and not slow"

test-lowest: $(LOWEST)/installed
	$(LOWEST)/bin/python tests/lowest/run.py

lint: .venv/test .venv/lint .venv/spark
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict sqlrules

sql: .venv/core
	$(BIN)/sqlrules sql > sql/sqlrules.sql

benchmark: .venv/benchmark .venv/spark
	$(BIN)/python -m benchmarks $(SUITES)

.venv/core: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/test .venv/lint .venv/spark .venv/benchmark: .venv/core
	$(BIN)/pip install --quiet --editable ".[$(@F)]"
	touch $@

# An older DuckDB, to test that its files stay readable by it.
.venv/duckdb1: .venv/core
	$(BIN)/pip install --quiet --no-deps --upgrade --target $@ "duckdb==1.5.*"
	touch $@

# A DuckDB that is too old for the macros, to test that it refuses them.
.venv/duckdb1.4: .venv/core
	$(BIN)/pip install --quiet --no-deps --upgrade --target $@ "duckdb==1.4.*"
	touch $@

# The lowest versions that pyproject.toml allows, and no pandas.
$(LOWEST)/installed: pyproject.toml tests/lowest/pins.py
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python tests/lowest/pins.py > $(LOWEST)/pins.txt
	$(LOWEST)/bin/pip install --quiet --constraint $(LOWEST)/pins.txt --editable ".[excel]"
	touch $@

# dbt pins older versions of packages that the other tools need.
.venv/dbt: .venv/core
	$(PYTHON) -m venv $@
	$@/bin/pip install --quiet --editable ".[test-dbt]"
	touch $@
