PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow lint benchmark sql

demo: .venv/core
	$(BIN)/python examples/make_shop.py shop.duckdb
	$(BIN)/sqlrules mine shop.duckdb orders.csv --basket order_id --item product
	$(BIN)/sqlrules themes shop.duckdb orders.csv --basket order_id --item product --amount "quantity * price"

test: .venv/test .venv/duckdb1
	$(BIN)/pytest -n auto --dist loadgroup -m "not slow"

test-slow: .venv/test .venv/duckdb1 .venv/spark .venv/dbt
	$(BIN)/pytest -n auto --dist loadgroup -m slow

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

# dbt pins older versions of packages that the other tools need.
.venv/dbt: .venv/core
	$(PYTHON) -m venv $@
	$@/bin/pip install --quiet --editable ".[test-dbt]"
	touch $@
