"""The built site's lecture slides, opened from their folder with no network."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fuzzyseg_edu.course import chapters
from fuzzyseg_edu.course.book import Book

SITE = Path(__file__).parents[2] / "book" / "_build" / "html"

# Each slide with something beyond its edges, or shrunk so far that a room could not read it.
MISFITS = """() => Reveal.getSlides().flatMap((slide, at, slides) => {
    if (!at) slides.forEach(other => (other.style.display = "block"));
    const edge = slide.getBoundingClientRect();
    const parts = slide.querySelectorAll(".body *:not(svg *, .fz-numbers *)");
    const outside = [...parts].some(element => {
        const box = element.getBoundingClientRect();
        return box.width && (box.left < edge.left || box.right > edge.right
            || box.top < edge.top || box.bottom > edge.bottom);
    });
    const title = slide.querySelector("h2");
    const lines = new Range();
    lines.selectNodeContents(title);
    const high = title.textContent && lines.getBoundingClientRect().top < edge.top;
    const tiny = [...slide.querySelectorAll(".part")].some(part => (part.style.zoom || 1) < 0.6);
    return outside || high || tiny ? [`${at + 1}: ${title.textContent}`] : [];
})"""


@pytest.fixture(scope="module")
def book():
    return Book(chapters())


def open_deck(page, name):
    file = SITE / "slides" / f"{name}.html"
    assert file.exists(), "Run `make book` first."
    page.context.set_offline(True)
    page.goto(file.as_uri())
    page.wait_for_selector(".reveal.ready", timeout=60_000)


@pytest.mark.parametrize("name", [path.stem for path in chapters()])
def test_a_deck_is_whole_and_fits(page, book, name):
    errors = []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("requestfailed", lambda request: errors.append(request.url))
    open_deck(page, name)
    assert not page.evaluate(MISFITS)
    assert not errors
    faults = "[data-mjx-error], [data-mml-node=mtext][fill=red], .body .math:not(:has(svg))"
    expect(page.locator(faults)).to_have_count(0)
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
    shown = " ".join(page.locator(".body, h2").all_text_contents())
    assert not re.search(r"\{eq\}|:::|\$|\]\(\S+\.md|\\[(\[]", shown)

    blocks = book.pages[name].blocks
    assert all(f"Exercise {b.number}." in shown for b in blocks if b.kind == "exercise")
    assert "Summary" in shown
    assert "def my_" not in page.locator(".slides").text_content()
    numbered = sum(r"\tag" in block.text for block in blocks if block.kind == "math")
    expect(page.locator(".body .math:has([data-labels])")).to_have_count(numbered)


def test_the_index_leads_to_every_deck(page):
    page.goto((SITE / "slides" / "index.html").as_uri())
    links = [link.get_attribute("href") for link in page.locator("ol a").all()]
    assert links == [f"{path.stem}.html" for path in chapters()]


def test_a_figure_steps_and_the_speaker_has_typeset_notes(page):
    open_deck(page, chapters()[0].stem)
    go_to = "kind => Reveal.slide(Reveal.getSlides().findIndex(slide => slide.matches(kind)))"
    page.evaluate(go_to, ".live")
    caption = page.locator(".present .fz-caption")
    expect(caption).to_contain_text("The start")
    page.keyboard.press("ArrowDown")
    expect(caption).to_contain_text("Iteration 1, first half")

    page.evaluate(go_to, ":has(.notes .math)")
    with page.expect_popup() as speaker:
        page.keyboard.press("s")
    formula = speaker.value.locator(".speaker-controls-notes .math svg").first
    expect(formula).to_be_visible(timeout=60_000)
