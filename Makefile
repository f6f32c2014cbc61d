PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
DATA ?= $(or $(PRESSMARK_TEST_DATA),../shared/data)
BOOKS ?= $(DATA)/books
PEERS ?= .venv-peers
RESULTS ?= .cache/results
WORKERS ?= logical
PYTEST = OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest -n $(WORKERS) --maxprocesses 4 --dist loadfile
EXPORT := uv export --quiet --no-emit-project --no-header --no-annotate --no-default-groups --group build

.PHONY: serve install test test-library test-deployment lint chaos load bench bench-scale bench-accuracy fit openapi lock

serve: $(VENV)/.installed
	exec $(BIN)/pressmark serve $(ARGS)

install: $(VENV)/.installed

# Each worker starts one suite, which its tests share. WORKERS=0 runs the tests one after another.
test: $(VENV)/.installed-dev
	$(PYTEST) $(ARGS)

# The library alone, which needs no server.
test-library: $(VENV)/.installed-dev
	$(PYTEST) $(addprefix tests/,formats keywords lda subjects text) $(ARGS)

# Needs PostgreSQL, Redis and nginx, and what .ci/install-deployment-tools installs.
test-deployment: $(VENV)/.installed-dev
	PATH="$(CURDIR)/.cache/tools/bin:$$PATH" $(BIN)/pytest -m deployment
	$(BIN)/pytest --scaled-out tests/services -m ''

chaos: $(VENV)/.installed-dev
	$(BIN)/python -m tests.chaos.run $(ARGS)

load: $(VENV)/.installed-dev
	$(BIN)/python -m tests.benchmarks.load $(ARGS)

# DATA holds books/ and vocabularies/, as docs/accuracy.md describes. Time nothing else meanwhile.
bench: $(VENV)/.installed-dev
	$(BIN)/python -m tests.benchmarks.sampling $(BOOKS) --peers $(PEERS) --output $(RESULTS) $(ARGS)

bench-scale: $(VENV)/.installed-dev
	$(BIN)/python -m tests.benchmarks.scale $(BOOKS) --output $(RESULTS) $(ARGS)

bench-accuracy: $(VENV)/.installed-dev
	$(BIN)/python -m tests.benchmarks.accuracy $(DATA) --peers $(PEERS) $(ARGS)

# Fits the classifier's default parameters to DATA's training books.
fit: $(VENV)/.installed-dev
	$(BIN)/python -m tests.benchmarks.fit $(DATA) $(ARGS)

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
	$(EXPORT) --all-extras --output-file docker/requirements.lock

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
