"""Lecture slides from the executed chapters: a reveal.js deck for each, and an index.

Python chooses what goes on the slides and what into the speaker's notes. The browser, which alone
knows how tall things are, then deals those parts onto as many slides as they need.
"""

from html import escape
from pathlib import Path

from pygments.formatters import HtmlFormatter

from fuzzyseg_edu.course.book import Book

from .deck import Deck


def write_slides(executed: Path, target: Path) -> None:
    """Write the decks into ``target``, a folder beside the site's ``_static``."""
    book = Book()  # a preview executes only some pages, but they cite the others' equations
    pages = Book(sorted(executed.glob("*.ipynb"))).pages
    target.mkdir(parents=True, exist_ok=True)
    files = {
        "slides.css": _part("slides.css") + HtmlFormatter().get_style_defs(".highlight"),
        "slides.js": _part("slides.js"),
    }
    links = []
    for page in pages.values():
        if page.chapter:
            title = escape(page.blocks[0].text)
            files[f"{page.name}.html"] = _part("deck.html").format(
                title=title, slides=Deck(book, page).html()
            )
            links.append(f'<li value="{page.chapter}"><a href="{page.name}.html">{title}</a></li>')
    files["index.html"] = _part("index.html").format(links="\n".join(links))
    for name, text in files.items():
        (target / name).write_text(text, encoding="utf-8")


def _part(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
