PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test book serve slides pdf lint browser-test constraints

lab: .venv/.with-test
	$(BIN)/fuzzyseg lab

test: .venv/.with-test
	$(BIN)/python -m pytest

book: .venv/.with-book
	$(BIN)/python book/build.py

# Python starts in a page only if the page is served.
serve:
	test -f book/_build/html/index.html || $(MAKE) book
	$(PYTHON) -m http.server --bind 127.0.0.1 --directory book/_build/html 8000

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

browser-test: book .venv/.with-test .venv/.with-dev
	$(BIN)/python -m pytest tests/browser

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
