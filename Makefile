# Needs only make and Python 3.11 or newer. To choose the Python: make PYTHON=python3.12 demo
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check --quiet --constraint constraints.txt

.PHONY: demo test lint tools

demo: .venv/.installed
	$(BIN)/gpufleet demo

# The tests start many processes, hence the bytecode. tests/support/lanes.py shares them among the workers.
test: .venv/.installed-dev tools
	$(BIN)/python -m compileall -q apps gpufleet
	$(BIN)/pytest --numprocesses 3 --no-loadscope-reorder $(ARGS)

# The test settings keep the migrations check away from a real installation's data.
lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

# Servers that the tests need and PATH lacks. If they cannot be fetched, their tests are skipped.
tools: | $(BIN)/pip
	@missing=$$($(BIN)/python -m tests.support.programs) || exit; \
	[ -n "$$missing" ] || exit 0; \
	conda=$$(command -v micromamba || command -v mamba || command -v conda) || { \
		echo "No micromamba, mamba or conda to install these, so their tests will be skipped: $$missing"; \
		exit 0; }; \
	[ -d .tools/conda-meta ] && verb=install || verb=create; \
	echo "Installing into .tools from conda-forge: $$missing"; \
	"$$conda" $$verb --yes --quiet --prefix "$$(pwd)/.tools" --override-channels --channel conda-forge $$missing \
		|| echo "These could not be installed, so their tests will be skipped: $$missing"

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "gpufleet needs Python 3.11 or newer, but '$(PYTHON) --version' says: $$($(PYTHON) --version 2>&1)"; \
		echo "Name a newer one, for example: make PYTHON=python3.12 $(MAKECMDGOALS)"; \
		exit 1; } >&2
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable '.[dev]'
	@touch .venv/.installed $@
