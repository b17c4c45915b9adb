"""The built site, opened from its folder with no kernel and no network, or from a local server."""

import re
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urlparse
from urllib.request import url2pathname, urlopen

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from fuzzyseg_edu.course import write_course

ROOT = Path(__file__).parents[2]
SITE = ROOT / "book" / "_build" / "html"
PAGES = re.findall(r"(?:root|file): (\S+)", (ROOT / "book" / "_toc.yml").read_text())
NOTEBOOKS = [name for name in PAGES if name.startswith("notebooks/")]
CHAPTERS = [name for name in NOTEBOOKS if not name.startswith("notebooks/paper-")]


def open_page(page, name):
    file = SITE / f"{name}.html"
    assert file.exists(), "Run `make book` first."
    page.context.set_offline(True)
    page.goto(file.as_uri())
    page.evaluate("fuzzyseg.figuresDrawn")
    return file


@pytest.mark.parametrize("name", PAGES)
def test_page_works_offline(page, name):
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("requestfailed", lambda request: errors.append(request.url))
    page.on("request", lambda request: requests.append(urlparse(request.url)))
    file = open_page(page, name)

    expect(page.locator(".math:not(:has(mjx-container))")).to_have_count(0)
    expect(page.locator("[data-mjx-error], [data-mml-node=mtext][fill=red]")).to_have_count(0)
    for image in page.locator("article img").all():
        assert len(image.get_attribute("alt").split()) > 3
    # The theme declares this constant twice, harmlessly.
    assert [error for error in errors if "THEBE_JS_URL" not in error] == []
    figures = {Path(url2pathname(url.path)) for url in requests if "/_images/" in url.path}
    assert sum(path.stat().st_size for path in [file, *figures]) < (
        1.5e6 if name in CHAPTERS else 3e6
    )


@pytest.mark.parametrize("name", PAGES)
def test_page_fits_a_phone(page, name):
    page.set_viewport_size({"width": 390, "height": 800})
    open_page(page, name)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    for part in page.locator(".fz-figure :is(svg, button, input):visible").all():
        box = part.bounding_box()
        assert box["x"] + box["width"] <= 390
    assert page.evaluate(CUT_OFF_EQUATIONS) == []
    assert page.evaluate(SQUEEZED_CELLS) == []


CUT_OFF_EQUATIONS = """[...document.querySelectorAll("div.math mjx-container")]
    .filter(math => math.scrollWidth > math.clientWidth + 2).map(math => math.textContent)"""
SQUEEZED_CELLS = """[...document.querySelectorAll("table.table td")]
    .filter(cell => cell.checkVisibility() && !cell.querySelector(".math"))
    .filter(cell => cell.innerText.length > 60 && cell.offsetWidth < 150)
    .map(cell => cell.innerText)"""


@pytest.mark.parametrize("name", [name for name in NOTEBOOKS if name not in CHAPTERS])
def test_a_papers_tables_need_no_scrolling_on_a_desktop(page, name):
    open_page(page, name)
    boxes = page.locator(".pst-scrollable-table-container")
    hidden = boxes.evaluate_all("boxes => boxes.map(box => box.scrollWidth - box.clientWidth)")
    assert max(hidden) <= 2


def test_a_phone_can_open_the_menu(page):
    page.set_viewport_size({"width": 390, "height": 800})
    open_page(page, "notation")
    page.locator(".primary-toggle:visible").click()
    page.get_by_role("link", name="Manual", exact=True).first.click(timeout=5_000)
    expect(page.locator("article h1")).to_contain_text("Manual")


def test_the_dark_theme_keeps_pictures_true(page):
    page.emulate_media(color_scheme="dark")
    open_page(page, "notebooks/18-comparing-methods")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator("figure img").first).to_have_css("filter", "none")


@cache
def parsed(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


@cache
def anchors(file):
    return {"", *(tag["id"] for tag in parsed(file).find_all(id=True))}


def test_every_link_and_anchor_inside_the_site_resolves():
    checked, dead = 0, []
    for file in set(SITE.rglob("*.html")) - set(SITE.glob("_static/**/*.html")):
        for tag in parsed(file).select("[href], [src]"):
            link = urlparse(tag.get("href", tag.get("src")))
            if link.scheme:
                continue
            target = (file.parent / unquote(link.path)).resolve() if link.path else file
            found = target.is_file() and target.is_relative_to(SITE.resolve())
            # A slide's address, such as #/3, is no anchor.
            if found and target.suffix == ".html" and not link.fragment.startswith("/"):
                found = unquote(link.fragment) in anchors(target)
            checked += 1
            if not found:
                dead.append((file.name, link.geturl()))
    assert checked > 1000
    assert dead == []


@pytest.fixture(scope="module")
def hosted():
    """The site's address on a server where it is a sub-folder, as it is on GitHub Pages."""
    handler = partial(SimpleHTTPRequestHandler, directory=SITE.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{SITE.name}/"
        server.shutdown()


def test_the_site_works_from_a_sub_path(page, hosted):
    responses = []
    page.context.on("response", lambda response: responses.append(response))
    page.goto(hosted)
    page.get_by_role("button", name="Half step").click()
    expect(page.locator(".fz-caption")).to_contain_text("first half", timeout=90_000)
    page.goto(f"{hosted}search.html?q=superpixel")
    page.locator("#search-results a", has_text="Superpixel FCM").first.click()
    expect(page.locator("div.math svg").first).to_be_attached(timeout=20_000)
    page.get_by_role("link", name="Lecture slides").click()
    expect(page).to_have_url(f"{hosted}slides/index.html")
    assert [r.url for r in responses if r.status >= 400 or not r.url.startswith(hosted)] == []


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    write_course(folder)
    return folder


def sources(file):
    return [cell.source for cell in nbformat.read(file, as_version=4).cells]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_page_offers_the_notebook_that_fuzzyseg_lab_writes(name, course):
    file = SITE / f"{name}.html"
    with urlopen(
        parsed(file).select_one(".btn-download-notebook[href^='data:']")["href"]
    ) as offered:
        assert sources(offered) == sources(course / f"{file.stem}.ipynb")


@pytest.mark.parametrize(("name", "served"), [(NOTEBOOKS[0], False), (NOTEBOOKS[-1], True)])
def test_the_download_button_saves_the_notebook(page, name, served, hosted, course):
    page.goto(f"{hosted}{name}.html" if served else (SITE / f"{name}.html").as_uri())
    page.get_by_label("Download", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Notebook (.ipynb)").click()
    assert sources(download.value.path()) == sources(course / download.value.suggested_filename)
