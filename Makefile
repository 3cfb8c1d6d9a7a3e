PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Strict mode links each file, so it is run again whenever one is added or removed.
SOURCE_FOLDERS := $(shell find agent extension grounding recorder -type d -not -name __pycache__)
INSTALL := $(BIN)/pip install --quiet --config-settings editable_mode=strict --editable
BROWSER := $(BIN)/python -m sic.recorder.harvest.chromium

# Older releases of these two have broken SIC, so the lowest that pyproject.toml allows are tested.
LOWEST := $(shell sed -nE 's/^ *"(websockets|gherkin-official)>=([0-9.]+)",/\1==\2/p' pyproject.toml)

# Tests that need neither torch nor a server of another make.
QUICK := tests/grounding/language tests/grounding/test_policy.py tests/contract -k "not extension"
BESIDE = $(BIN)/pip install --quiet --no-deps --upgrade --target $(VENV)/$(1) $(2) && PYTHONPATH=$(abspath $(VENV)/$(1))

.PHONY: demo test test-quick test-others lint

demo: $(VENV)/installed
	$(BIN)/python examples/demo/demo.py

test: $(VENV)/installed-dev tests/widgets/node_modules
	$(BIN)/python -m pytest -n 2 $(ARGS)

test-quick: $(VENV)/installed-quick
	$(BIN)/python -m pytest -n 2 $(QUICK) $(ARGS)

# These need releases or plugins that cannot be installed together with the usual ones.
test-others: $(VENV)/installed-dev
	$(call BESIDE,lowest,$(LOWEST)) $(BIN)/python -m pytest -n 2 tests/agent -k "(test_server.py and not flood) or running_server or gherkin"
	$(call BESIDE,asyncio,pytest-playwright-asyncio pytest-asyncio) $(BIN)/python -m pytest -p no:playwright-asyncio -p no:asyncio tests/agent/runners -k asyncio_plugin
	$(call BESIDE,firefox,"playwright<1.65" "pyee<14") $(BIN)/python -m pytest -n 2 tests/contract tests/agent/runners/test_run.py -k firefox

lint: $(VENV)/installed-dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p sic.agent -p sic.grounding -p sic.recorder
	PYTHONPATH=tests $(BIN)/lint-imports --no-cache
	npm run --silent lint

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml $(SOURCE_FOLDERS) | $(BIN)/pip
	$(INSTALL) .
	$(BROWSER)
	touch $@

$(VENV)/installed-quick: pyproject.toml $(SOURCE_FOLDERS) | $(BIN)/pip
	$(INSTALL) ".[pytest]" hypothesis pytest-xdist
	$(BROWSER)
	touch $@

$(VENV)/installed-dev: pyproject.toml $(SOURCE_FOLDERS) | $(BIN)/pip
	$(INSTALL) ".[dev,train,postgres,easyocr]"
	$(BROWSER)
	$(BIN)/sic fetch
	touch $@

node_modules: package.json
	npm install --silent --no-package-lock
	touch $@

tests/widgets/node_modules: tests/widgets/package.json
	npm install --prefix tests/widgets --silent --no-package-lock --ignore-scripts --legacy-peer-deps
	touch $@
