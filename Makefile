PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SOURCES := $(sort $(shell find app puzzles audit models solvers proofs checking judge ! -type d ! -path '*/__pycache__/*'))
# The editable install links files one by one, so it is redone when their list changes.
STAMP := $(VENV)/installed-$(firstword $(shell echo $(SOURCES) | cksum))
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

# The tests start Python hundreds of times, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test quick bounds lint benchmarks install

demo: install
	$(BIN)/tempter demo

test: install
	$(BIN)/pytest --quiet --numprocesses 2 --dist worksteal

quick: install
	$(BIN)/pytest --quiet --numprocesses 2 --dist worksteal -m 'not slow'

# Compiled code checks no index unless asked to. numba's cache would not tell the two builds apart.
bounds: install
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(abspath $(VENV))/numba-with-bounds \
	$(BIN)/pytest --quiet tests/solvers/test_bounds.py tests/solvers/test_exact_cover.py tests/solvers/direct

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: install
	$(INSTALL) --editable '.[dev,peers]' --config-settings editable_mode=strict
	$(BIN)/python -m benchmarks $(ONLY)

install: $(STAMP)

$(STAMP): pyproject.toml | $(BIN)/python
	$(INSTALL) --editable '.[dev]' --config-settings editable_mode=strict
	rm -f $(VENV)/installed-*
	touch $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "tempter needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
