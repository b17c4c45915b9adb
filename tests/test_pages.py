"""The reference pages agree with the library and with the chapters."""

import ast
import pkgutil
import re
from pathlib import Path

import pytest

import fuzzyseg_edu as fz

ROOT = Path(__file__).parents[1]
CHAPTERS = sorted(ROOT.glob("notebooks/[0-9][0-9]-*.md"))
PAPERS = ["n-fcm", "dflicm", "ait2ifcm", "sapsofcm", "isa-amfr"]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def tables(text):
    """Each Markdown table, as a list of rows that map its headings to their cells."""
    for block in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        headings, _, *rows = (re.split(r" *(?<!\\)\| *", row)[1:-1] for row in block.splitlines())
        yield [dict(zip(headings, row, strict=True)) for row in rows]


def column(text, heading):
    return [row[heading] for table in tables(text) for row in table if heading in row]


def names(*cells):
    """The words in backticks, but for the labels of equations."""
    return [name for role, name in re.findall(r"(\{eq\})?`([^`]+)`", " ".join(cells)) if not role]


@pytest.mark.parametrize(
    "headings", [["Use it for"], ["Formulas", "Cost, and filtered value"], ["One iteration"]]
)
def test_every_method_has_one_row_for_its_use_its_formulas_and_its_cost(headings):
    rows = [row for table in tables(page("book/methods.md")) for row in table]
    listed = names(*(row["Method"] for row in rows if set(headings) & set(row)))
    # FCM itself is described above the tables of what differs from it.
    assert sorted(name for name in listed if name != "fcm") == sorted(set(fz.METHODS) - {"fcm"})


@pytest.mark.parametrize(
    ("words", "holds"),
    [
        ("cannot be applied", lambda method: not method.transfers),
        ("may rise", lambda method: not method.descends),
    ],
)
def test_the_methods_page_repeats_what_each_method_declares(words, holds):
    text = page("book/methods.md")
    rows = zip(column(text, "Property"), column(text, "Methods"), strict=True)
    (listed,) = (cell for claim, cell in rows if words in claim)
    assert set(names(listed)) == {name for name, make in fz.METHODS.items() if holds(make())}, words


@pytest.mark.parametrize("paper", PAPERS)
def test_every_function_in_a_papers_table_of_equations_exists(paper):
    section = page(f"notebooks/paper-{paper}.md").split("\n## Equations\n")[1].split("\n## ")[0]
    cells = [cell for table in tables(section) for row in table for cell in row.values()]
    dotted = [name for name in names(*cells) if re.fullmatch(r"\w+(\.\w+)+", name)]
    assert dotted
    for name in dotted:
        assert callable(pkgutil.resolve_name(f"fuzzyseg_edu.{name}")), name


def with_ancestors(needs):
    """For each chapter, all that must come before it. A chapter needs only earlier ones."""
    before = {}
    for number, direct in sorted(needs.items()):
        before[number] = set(direct).union(*(before[earlier] for earlier in direct))
    return before


def test_the_front_page_shows_the_prerequisites_that_the_chapters_state():
    stated = {}
    for number, chapter in enumerate(CHAPTERS, start=1):
        sentence = re.search(r"^You need .*?\.\s", page(chapter), re.M | re.S)[0]
        stated[number] = [int(link) for link in re.findall(r"\]\((\d\d)-", sentence)]

    front = page("book/index.md")
    drawn = ast.literal_eval(re.search(r"^needs = (\{.*?\})", front, re.M | re.S)[1])
    listed = [[*map(int, re.findall(r"\d+", cell))] for cell in column(front, "Needs")]
    assert dict(enumerate(listed, start=1)) == drawn
    assert with_ancestors(drawn) == with_ancestors(stated)
