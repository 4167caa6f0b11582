PYTHON ?= python3
export PYTHON312 ?= python3.12
VENV ?= .venv
BIN := $(VENV)/bin
DEV := test test-browser test-lite test-binder lint notebooks site bench animation

.PHONY: $(DEV) lab lite test-nbgrader test-oldest links

lab: $(VENV)/lessons-installed
	$(BIN)/jupyter lab --LabApp.default_url=/lab/tree/notebooks/00_start_here.ipynb $(LAB_FLAGS)

$(DEV): $(VENV)/dev-installed
$(DEV): export PATH := $(abspath $(BIN)):$(PATH)

test:
	$(BIN)/pytest -q

test-browser:
	$(BIN)/pytest -q -o addopts= tests/browser

test-lite: lite
	$(BIN)/pytest -q -s -o addopts= tests/lite

test-nbgrader: $(VENV)-nbgrader/installed
	PATH="$(abspath $(VENV))-nbgrader/bin:$$PATH" pytest -q -o addopts= tests/nbgrader

test-oldest:
	tools/check_oldest.sh $(PYTHON312)

test-binder:
	tools/check_binder.sh $(BIN)/python

lint:
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

notebooks:
	$(BIN)/python -m tools.refresh notebooks/*.ipynb

site:
	rm -rf site
	$(BIN)/python -m tools.site site

lite: $(VENV)-lite/installed
	rm -rf site/lite
	$(VENV)-lite/bin/python -m tools.lite site/lite

links: $(VENV)/lessons-installed
	$(BIN)/python -m tools.links --repo "$(REPO)" --ref "$(REF)"

bench:
	$(BIN)/python -m tools.bench $(PARTS)

animation:
	$(BIN)/python -m tools.animation docs/overview.gif

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 12) and "Python 3.12 or newer is needed. Name one: make PYTHON=python3.15")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/lessons-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

$(VENV)/dev-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[dev]"
	touch $@ $(VENV)/lessons-installed

# These two extras add extensions to JupyterLab, so each has an environment of its own.
$(VENV)-nbgrader/installed: ALSO := pytest hypothesis
$(VENV)-%/installed: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install -q -e ".[$*]" $(ALSO)
	touch $@
