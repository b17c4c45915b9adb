"""Find the chapters' coding exercises, for the tests that run them here and in the browser."""

from functools import cache
from typing import NamedTuple

from fuzzyseg_edu.course import chapters
from fuzzyseg_edu.course.book import Book


class Exercise(NamedTuple):
    page: str
    starter: str
    check: str
    solution: str


@cache
def coding_exercises():
    found = []
    for page in Book(chapters()).pages.values():
        for at, block in enumerate(page.blocks):
            if block.kind == "cell" and "your code here" in block.cell.source:
                starter, _, check = block.cell.source.rpartition("\n")
                solution = next(b for b in page.blocks[at:] if b.kind == "solution")
                cells = [part.cell.source for part in solution.children if part.kind == "cell"]
                found.append(Exercise(page.name, starter, check, "\n".join(cells)))
    return found
