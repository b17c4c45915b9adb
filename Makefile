PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test book slides pdf lint browser-test constraints

lab: .venv/.with-test
	$(BIN)/fuzzyseg lab

test: .venv/.with-test
	$(BIN)/python -m pytest

book: .venv/.with-book
	$(BIN)/python book/build.py

# The slides are made from the site's executed notebooks, and are part of the site.
slides: book
	@echo "Open book/_build/html/slides/index.html"

# The site again, with the PDF in it. This needs LaTeX: see book/latex/apt-packages.txt.
pdf: .venv/.with-book
	$(BIN)/python book/build.py --pdf

lint: .venv/.with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

browser-test: book build/pyodide/.fetched .venv/.with-test .venv/.with-dev
	$(BIN)/python -m pytest tests/browser

# Python and NumPy for WebAssembly, in which the core is tested on 32 bits.
build/pyodide/.fetched: | $(BIN)/python
	npm install --silent --prefix $(@D) pyodide@314.0.8
	$(BIN)/python -m pip download --quiet --no-deps --only-binary=:all: --dest $(@D) \
		--platform pyemscripten_2026_0_wasm32 --python-version 3.14 numpy==2.6.0
	touch $@

# Move every pin to the newest version, for all platforms and every Python that we support.
constraints: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --upgrade \
		--no-annotate --custom-compile-command "make constraints" --quiet -o constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.with-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
