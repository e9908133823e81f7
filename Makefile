PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
BROWSER := $(shell command -v chromium chromium-browser google-chrome 2>/dev/null | head -n 1)
PROXY := $(shell command -v caddy 2>/dev/null)

.PHONY: run test lint bench reference

# Serve the example campaigns.
run: $(READY)
	$(BIN)/gearwright demo

# Many tests start the command afresh, and each start would otherwise compile it again.
test: $(READY)
	$(BIN)/python -m compileall -q src
ifeq ($(BROWSER),)
	$(BIN)/pytest -n auto -m "not browser"
	@echo "The browser tests (marked 'browser', in tests/web) were left out: Chromium is not on PATH."
	@echo "To run them, install it (on Debian: apt-get install chromium) and run 'make test' again."
else ifeq ($(PROXY),)
	$(BIN)/pytest -n auto -m "not proxy"
	@echo "The test through HTTPS (marked 'proxy', in tests/web) was left out: Caddy is not on PATH."
	@echo "To run it, install Caddy (on Debian: apt-get install caddy) and run 'make test' again."
else
	$(BIN)/pytest -n auto
endif

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# An installed copy has its bytecode ready, so the benchmarks get it too.
bench: $(READY)
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m benchmarks

# Rewrite docs/reference.md from the commands themselves.
reference: $(READY)
	$(BIN)/python tests/reference.py

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[dev]"
	touch $@
