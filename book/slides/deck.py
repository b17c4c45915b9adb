"""Choose what goes on one chapter's slides, and what into the speaker's notes."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from itertools import takewhile

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from fuzzyseg_edu.course.blocks import Block, Page
from fuzzyseg_edu.course.book import Book

from .prose import as_many_as_fit, sentences

# About the most characters that a slide takes from a paragraph. A lead-in defines symbols.
POINT, LEAD_IN = 240, 400
BOOK_TITLE = "Fuzzy c-means image segmentation"
PREDICT = "**Predict first"
LOOKS_BACK = re.compile(r"\W*(This|That|These|Those|It|Its|They|So|But|Yet|Still|.* them)\b")
MARKDOWN = MarkdownIt(options_update={"typographer": True}).enable(["table", "smartquotes"])
MARKDOWN.use(
    dollarmath_plugin,
    double_inline=True,
    renderer=lambda tex, how: escape(rf"\[{tex}\]" if how["display_mode"] else rf"\({tex}\)"),
)


@dataclass
class Part:
    """Something that is shown whole, under a title. Its kind is also its CSS class."""

    title: str
    kind: str
    html: str
    notes: list[str] = field(default_factory=list)


class Deck:
    """One chapter's parts, in order."""

    def __init__(self, book: Book, page: Page) -> None:
        self.book, self.page = book, page
        self.title, self.section = self.inline(page.blocks[0].text), ""
        cover = f"<p>Chapter {page.chapter}</p><h1>{self.title}</h1><p>{BOOK_TITLE}</p>"
        self.parts = [Part("", "cover", cover)]
        self.notes: list[str] = []  # prose that waits for the first part under its heading
        sections: list[list[Block]] = []
        for block in takewhile(lambda block: block.text != "Your own picture", page.blocks):
            if block.kind in ("h1", "h2", "h3", "h4"):
                sections.append([])
            sections[-1].append(block)
        for section in sections:
            self.add(section)
        self.parts[-1].notes += self.notes

    def html(self) -> str:
        return "\n".join(
            f'<section class="{part.kind}"><h2><span>{part.title}</span></h2>'
            '<div class="body">'
            f'<div class="part">{part.html}</div></div>'
            f'<aside class="notes mathjax_ignore">{"".join(part.notes)}</aside></section>'
            for part in self.parts
        )

    def add(self, section: list[Block]) -> None:
        """A heading and what follows it. If that is only prose, its paragraphs' openings show."""
        heading, *blocks = section
        if heading.kind == "h2":
            self.title = self.section = self.inline(heading.title)
        elif heading.kind != "h1":
            self.title = f"<small>{self.section}</small>{self.inline(heading.text)}"
        first, waiting = len(self.parts), list(self.notes)
        for before, block, after in zip(section, blocks, [*blocks[1:], heading], strict=False):
            self.read(before, block, after)
        paragraphs = [block for block in blocks if block.kind == "paragraph"]
        if paragraphs and all("minor" in part.kind for part in self.parts[first:]):
            del self.parts[first:]
            self.notes = waiting
            for paragraph in paragraphs:
                self.show("flow point", self.opening(sentences(paragraph.text), LEAD_IN))
            self.parts[-1].notes += [self.spoken(block) for block in blocks if block.kind != "cell"]

    def read(self, before: Block, block: Block, after: Block) -> None:
        match block.kind:
            case "paragraph" if block.text.startswith(PREDICT):
                self.show("question", self.render(block))
            case "paragraph":
                if self.section and not introduces(block, after):
                    self.pick_out(before, block)
                self.say(block)
            case "math" | "ordered_list" | "bullet_list" | "table":
                self.show("flow", self.lead_in(before, block) + self.render(block))
            case "origin" if before.kind in ("math", "ordered_list", "bullet_list", "table"):
                self.parts[-1].html += f'<div class="origin">{self.render(block)}</div>'
            case "admonition":
                self.show("box", self.render(block), self.inline(block.text))
            case "exercise":
                self.show("flow", f"<h3>{self.inline(block.title)}</h3>{self.render(block)}")
            case "cell":
                for at, (kind, html) in enumerate(self.outputs(block)):
                    self.show(kind, self.lead_in(before, block) * (at == 0) + html)
                for loop in loops(block.cell.source):
                    self.show("flow", code(loop), f"<small>{self.section}</small>The loop")
            case "solution":
                pass
            case _:
                self.say(block)

    def pick_out(self, before: Block, paragraph: Block) -> None:
        """Show the end of an equation's sentence, and what the author set in bold."""
        every = sentences(paragraph.text)
        if before.kind in ("math", "origin") and re.match(r"[a-z]|Here \$", paragraph.text):
            self.parts[-1].html += self.markdown(every.pop(0))
        if paragraph.text.startswith("**"):
            self.show("flow point", self.opening(every, POINT))
        elif bold := [at for at, sentence in enumerate(every) if "**" in sentence]:
            if bold[0] and LOOKS_BACK.match(every[bold[0]]):
                bold.insert(0, bold[0] - 1)
            point = " ".join(every[at] for at in bold)
            # A sentence that merely names a term is not worth a slide of its own.
            self.show("flow point" if ".**" in point else "flow minor", self.markdown(f"- {point}"))

    def show(self, kind: str, html: str, title: str = "") -> None:
        self.parts.append(Part(title or self.title, kind, html, self.notes))
        self.notes = []

    def say(self, block: Block) -> None:
        notes = self.parts[-1].notes if self.parts[-1].title == self.title else self.notes
        notes.append(self.spoken(block))

    def spoken(self, block: Block) -> str:
        title = f"<b>{self.inline(block.text)}</b>" if block.kind == "dropdown" else ""
        return title + self.render(block)

    def opening(self, every: list[str], room: int) -> str:
        return self.markdown("- " + " ".join(as_many_as_fit(every, room, least=2)))

    def lead_in(self, paragraph: Block, block: Block) -> str:
        """The paragraph that introduces a block. A long one keeps its first and last sentences."""
        if not introduces(paragraph, block):
            return ""
        first, *rest = sentences(paragraph.text)
        last = as_many_as_fit(rest[::-1], LEAD_IN, least=1)[::-1]
        return self.markdown(" ".join([first, *["…"] * (last != rest), *last]))

    def outputs(self, block: Block) -> Iterator[tuple[str, str]]:
        """The kind and the HTML of each thing that a code cell contributes."""
        caption = self.inline(block.text)
        for output in block.cell.outputs:
            data = output.get("data", {})
            picture = next((kind for kind in ("image/png", "image/jpeg") if kind in data), None)
            if 'class="fz-live"' in data.get("text/html", ""):
                yield "live", data["text/html"]
            elif picture:
                alt = block.cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
                html = f'<img src="data:{picture};base64,{data[picture]}" alt="{escape(alt)}">'
                if caption:
                    html += f"<p><b>Fig. {block.number}</b> {caption}</p>"
                elif block.cell.source.count("\n") < 6:  # then the call is the point
                    html = code(block.cell.source) + html
                yield "figure", html
            elif "text/html" in data:
                yield "flow", data["text/html"]
            elif data.get("text/markdown", "").startswith("```python"):
                functions = data["text/markdown"].removeprefix("```python\n").removesuffix("```")
                for function in re.split(r"\n\n\n(?=\S)", functions):
                    yield "flow", code(function)

    def render(self, block: Block) -> str:
        if block.children:
            return "".join(map(self.render, block.children))
        return self.markdown(block.text)

    def markdown(self, text: str) -> str:
        return MARKDOWN.render(self.book.resolve(text, self.page, lambda page, heading: None))

    def inline(self, text: str) -> str:
        return self.markdown(text.replace(". ", "\\. ", 1)).strip()[3:-4]


def introduces(paragraph: Block, block: Block) -> bool:
    """Whether a block would be hard to follow without the paragraph before it."""
    if paragraph.kind != "paragraph" or paragraph.text.startswith(PREDICT):
        return False
    if block.kind == "cell":
        # A paragraph that opens in bold is a verdict on what came before.
        forms = block.cell.outputs[0].get("data", {}) if block.cell.outputs else {}
        is_table = "text/html" in forms and "image/png" not in forms
        return is_table and not paragraph.text.startswith("**")
    return block.kind in ("math", "ordered_list", "bullet_list", "table")


def loops(source: str) -> list[str]:
    """The functions in which a chapter assembles a whole method."""
    functions = (node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef))
    return [ast.get_source_segment(source, f) for f in functions if f.name.endswith("_loop")]


def code(function: str) -> str:
    """A function, highlighted. If it is long, its docstring keeps only its first paragraph."""
    if function.count("\n") > 16:
        head, *docstring = function.split('"""', 2)
        if docstring:
            summary = docstring[0].partition("\n\n")[0]
            function = f'{head}"""{summary}"""{docstring[1]}'
    size = min(22, 1860 / max(map(len, function.splitlines())))  # so that its lines fill the slide
    return highlight(function, PythonLexer(), HtmlFormatter(prestyles=f"font-size:{size:.1f}px"))
