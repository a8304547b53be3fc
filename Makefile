PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# The benchmark's peers are large and pin other versions, so they get their own environment.
BENCH_VENV ?= .venv-bench

# Tests run side by side, so each keeps its arithmetic to one thread.
PYTEST = OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest
# One more than the cores, since tests with real processes spend much of their time waiting.
WORKERS ?= $(shell $(PYTHON) -c 'import os; print(min(os.cpu_count(), 7) + 1)')

.PHONY: run test quick lint format bench requirements

run: $(VENV)/installed
	@exec $(BIN)/python manage.py serve $(call given,HOST,--host) $(call given,PORT,--port) $(ARGS)

test: $(VENV)/installed-dev
	$(PYTEST) -n $(WORKERS) $(ARGS)

quick: $(VENV)/installed-dev
	$(PYTEST) -n logical -m "not slow and not commits" $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT && export RECSITE_DATA_DIR="$$folder" \
		&& $(BIN)/mypy && $(BIN)/python manage.py makemigrations --check --dry-run

format: $(VENV)/installed-dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

bench: $(BENCH_VENV)/installed-bench
	$(BENCH_VENV)/bin/python -m benchmarks $(ARGS)

# Needs uv. ARGS=--upgrade moves every pin forward.
COMPILE = uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--fork-strategy fewest --no-header --no-annotate $(ARGS)
requirements:
	$(COMPILE) -o requirements.txt
	$(COMPILE) --extra test --extra lint -c requirements.txt -o requirements-dev.txt

# Only from make's command line: some shells export HOST, which would open the site to the network.
given = $(if $(filter command line,$(origin $(1))),$(2) $($(1)))

$(VENV)/created $(BENCH_VENV)/created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Double Feature needs Python 3.11 or later. Name one: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv $(@D)
	@touch $@

$(VENV)/installed: requirements.txt | $(VENV)/created
	$(BIN)/python -m pip install --disable-pip-version-check -r requirements.txt
	@touch $@

$(VENV)/installed-dev: requirements-dev.txt | $(VENV)/created
	$(BIN)/python -m pip install --disable-pip-version-check -r requirements-dev.txt
	@touch $@ $(VENV)/installed

$(BENCH_VENV)/installed-bench: pyproject.toml | $(BENCH_VENV)/created
	$(BENCH_VENV)/bin/python -m pip install --disable-pip-version-check -e ".[bench]"
	@touch $@
