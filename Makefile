# Every target does its own set-up. All it needs is Python 3.11 or later, and for lint, Node.js 20 or later.
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := Scripts
else
PYTHON ?= python3
BIN := bin
endif

.PHONY: run demo test lint bench

run: .venv/installed
	.venv/$(BIN)/petard serve --demo

demo: .venv/installed
	.venv/$(BIN)/petard demo

test: .venv/installed-dev
	.venv/$(BIN)/pytest -n auto

lint: .venv/installed-dev node_modules/installed
	.venv/$(BIN)/ruff check
	.venv/$(BIN)/ruff format --check
	.venv/$(BIN)/mypy
	.venv/$(BIN)/lint-imports
	npm run --silent lint

# The peers live apart, since d20 pins a parser that overwrites lark.
# icepool 2.2 needs Python 3.12, as in `make bench PYTHON=python3.12`. Python 3.11 gets 2.1.3.
bench: .venv-bench/installed
	.venv-bench/$(BIN)/python -m benchmarks

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	.venv/$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

node_modules/installed: package.json
	npm install --no-audit --no-fund --loglevel=error
	touch $@

.venv-bench/installed: pyproject.toml
	$(PYTHON) -m venv .venv-bench
	.venv-bench/$(BIN)/python -m pip install --quiet --editable ".[dev]" d20 dyce
	touch $@
