PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
EXPORT := uv export --quiet --no-emit-project --no-header --no-annotate --no-default-groups --group build

.PHONY: serve install test lint openapi lock

serve: $(VENV)/.installed
	exec $(BIN)/pressmark serve $(ARGS)

install: $(VENV)/.installed

test: $(VENV)/.installed-dev
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

openapi: $(VENV)/.installed
	$(BIN)/pressmark openapi openapi/v1

# Needs uv. Its own uv.lock names a registry and stays out of git; the exports hold only versions and hashes.
lock:
	$(EXPORT) --output-file requirements.lock
	$(EXPORT) --group dev --all-extras --output-file requirements-dev.lock

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Pressmark needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: requirements.lock pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --require-hashes -r requirements.lock
	$(BIN)/pip install --quiet --no-deps --no-build-isolation -e .
	touch $@

$(VENV)/.installed-dev: requirements-dev.lock $(VENV)/.installed
	$(BIN)/pip install --quiet --require-hashes -r requirements-dev.lock
	touch $@
