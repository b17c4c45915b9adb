"""Turn what code cells display into what paper can show: stills, tables and sized pictures."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import PIL.Image
from bs4 import BeautifulSoup, Tag
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

from fuzzyseg_edu.widgets.live.still import ZOOM

# The pixels across the widest figures, which fill the line.
FULL_WIDTH = 836
# A still cannot float, so it is a little smaller, to leave fewer pages half empty.
STILL_SCALE = 0.95
UNPRINTED = ("style", "script")


class PrintOutputs(SphinxPostTransform):
    default_priority = 3  # just before MyST-NB keeps one form of each output
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        for bundle in list(self.document.findall(nodes.container)):
            if bundle.get("nb_element") != "mime_bundle":
                continue
            forms = {form["mime_type"]: form for form in bundle.children}
            html = forms["text/html"].astext() if "text/html" in forms else ""
            page = BeautifulSoup(html, "html.parser")
            is_live = bool(page.select(".fz-live"))
            for image in bundle.findall(nodes.image):
                picture = self.picture(image)
                pixels = int(image.get("width", str(picture.width)).removesuffix("px"))
                scale = STILL_SCALE / ZOOM if is_live else pixels / picture.width
                image["width"] = _share_of_line(picture, scale)
                image["align"] = "center"
            if is_live:
                image = next(forms["image/png"].findall(nodes.image))
                bundle.replace_self(_still(image, list(self.blocks(page))))
            elif html:
                bundle.replace_self(list(self.blocks(page)))

    def picture(self, image: nodes.image) -> PIL.Image.Image:
        return PIL.Image.open(Path(self.env.srcdir, image["candidates"]["*"]))

    def blocks(self, html: Tag) -> Iterator[nodes.Element]:
        """The tables and paragraphs in some HTML."""
        if html.name == "table":
            yield _table(html)
        elif html.find(["table", "div", "p"]):
            for child in html.find_all(lambda tag: tag.name not in UNPRINTED, recursive=False):
                yield from self.blocks(child)
        elif text := html.get_text().strip():
            yield nodes.paragraph(text=text)


def _share_of_line(picture: PIL.Image.Image, scale: float) -> str:
    # A tall picture shrinks until it leaves room on the page for its caption.
    return (
        f"{99 * picture.width / max(FULL_WIDTH / scale, picture.width, picture.height / 1.2):.0f}%"
    )


def _still(image: nodes.image, words: list[nodes.Element]) -> list[nodes.Node]:
    caption = nodes.paragraph("", "", nodes.strong(text="Live figure, as a still. "))
    if words:
        caption += words.pop(0).children
    return [nodes.container("", image, caption, classes=["still"]), *words]


def _table(html: Tag) -> nodes.table:
    """Cells that span others are followed by empty ones, and every cell stays plain text."""
    head, body = nodes.thead(), nodes.tbody()
    spanned: set[tuple[int, int]] = set()
    for y, line in enumerate(html.find_all("tr")):
        row = nodes.row()
        for cell in [*line.find_all(["th", "td"]), None]:
            while (y, len(row)) in spanned:
                row += nodes.entry()
            if cell is not None:
                down, across = (range(int(cell.get(span, 1))) for span in ("rowspan", "colspan"))
                spanned |= {(y + dy, len(row) + dx) for dy in down for dx in across}
                row += nodes.entry("", nodes.paragraph(text=cell.get_text().strip()))
        (head if line.find_parent("thead") else body).append(row)
    columns = [nodes.colspec(colwidth=1) for _ in row]
    parts = [part for part in (head, body) if part.children]
    return nodes.table("", nodes.tgroup("", *columns, *parts, cols=len(columns)))


def setup(app: Sphinx) -> None:
    app.add_post_transform(PrintOutputs)
