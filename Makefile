PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Strict mode links each file, so it is run again whenever one is added or removed.
SOURCE_FOLDERS := $(shell find agent extension grounding recorder -type d -not -name __pycache__)
INSTALL := $(BIN)/pip install --quiet --config-settings editable_mode=strict --editable
BROWSER := $(BIN)/python -m sic.recorder.harvest.chromium

# Older releases of these two have broken SIC, so the lowest that pyproject.toml allows are tested.
LOWEST := $(shell sed -nE 's/^ *"(websockets|gherkin-official)>=([0-9.]+)",/\1==\2/p' pyproject.toml)

.PHONY: demo test test-lowest lint

demo: $(VENV)/installed
	$(BIN)/python examples/demo/demo.py

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest -n 2 $(ARGS)

test-lowest: $(VENV)/installed-dev
	rm -rf $(VENV)/lowest
	$(BIN)/pip install --quiet --no-deps --target $(VENV)/lowest $(LOWEST)
	PYTHONPATH=$(abspath $(VENV)/lowest) $(BIN)/python -m pytest tests/agent -k "(test_server.py and not flood) or running_server or gherkin"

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

$(VENV)/installed-dev: pyproject.toml $(SOURCE_FOLDERS) | $(BIN)/pip
	$(INSTALL) ".[dev,train,postgres,easyocr]"
	$(BROWSER)
	$(BIN)/sic fetch
	touch $@

node_modules: package.json
	npm install --silent --no-package-lock
	touch $@
