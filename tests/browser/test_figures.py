"""Live figures on the site, with Python running in the page."""

import json
import re
from io import BytesIO

import numpy as np
import PIL.Image
import pytest
from playwright.sync_api import expect

import fuzzyseg_edu as fz
from fuzzyseg_edu.course.sources import chapters
from fuzzyseg_edu.widgets.live import site as in_page

# The chapter on comparing methods has tables and plots instead.
CHAPTERS = [path.stem for path in chapters() if "comparing" not in path.stem]
FIRST = "notebooks/01-fuzzy-c-means.html"
LOG_CALLS = """
const post = Worker.prototype.postMessage;
window.calls = [];
Worker.prototype.postMessage = function (call) { calls.push(call); post.call(this, call); };
"""
SMALLEST_TEXT = """figure => Math.min(...[...figure.querySelectorAll("*")]
    .filter(node => [...node.childNodes].some(child => child.data?.trim()))
    .map(node => parseFloat(getComputedStyle(node).fontSize)))"""


def figures(page, url):
    page.goto(url)
    page.evaluate("fuzzyseg.figuresDrawn")
    return page.locator(".fz-figure").all()


def caption(figure):
    expect(figure).not_to_have_attribute("aria-busy", "true", timeout=90_000)
    return figure.locator(".fz-caption").text_content()


def words(view):
    return " ".join([view["caption"], *(cell for row in view["table"] for cell in row)])


def assert_same_words(text, native):
    """Numbers may differ in their last digit, or by rounding error where they should be 0."""
    number = r"(-?\d+\.?\d*(?:e[-+]?\d+)?)"
    parts, native_parts = re.split(number, text), re.split(number, native)
    assert parts[::2] == native_parts[::2]
    numbers, native_numbers = (np.array(each[1::2], float) for each in (parts, native_parts))
    np.testing.assert_allclose(numbers, native_numbers, rtol=1e-3, atol=1e-9, err_msg=text)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_each_control_changes_its_figure_and_gives_the_native_numbers(
    page, site_url, work_controls, chapter
):
    requests, errors = [], []
    page.context.on("request", lambda request: requests.append(request.url))
    page.add_init_script(LOG_CALLS)
    found = figures(page, f"{site_url}notebooks/{chapter}.html")
    page.on("pageerror", lambda error: errors.append(error))
    assert found
    assert not [url for url in requests if "pyodide" in url]
    for figure in found:
        work_controls(figure)
        assert "only in a notebook" not in caption(figure)
        for call in page.evaluate("calls.splice(0)"):  # the same calls, in native Python
            reply = getattr(in_page, call["name"])(*call["args"])
            if call["name"] == "respond" and "view" in reply:
                native = reply["view"]
        cells = figure.locator(".fz-numbers :is(th, td)").all_text_contents()
        assert_same_words(
            " ".join([caption(figure), *cells]), words(json.loads(json.dumps(native)))
        )
    assert not errors
    assert all(url.startswith((site_url, "data:", "blob:")) for url in requests)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_figures_fit_a_phone_and_play_from_a_file(page, site, chapter):
    page.set_viewport_size({"width": 390, "height": 800})
    page.clock.install()
    for figure in figures(page, (site / "notebooks" / f"{chapter}.html").as_uri()):
        assert figure.evaluate("figure => figure.scrollWidth <= figure.clientWidth + 16")
        assert figure.evaluate(SMALLEST_TEXT) >= 12
        assert figure.get_attribute("aria-label")
        opening = caption(figure)
        figure.get_by_role("button", name="Play", exact=True).click()
        assert caption(figure) != opening
        expect(figure.locator(".fz-status")).to_contain_text("opened as a file")


def test_a_failed_load_is_explained_and_can_be_tried_again(page, site_url):
    page.context.route("**/pyodide.asm.wasm", lambda route: route.fulfill(status=404))
    figure = figures(page, site_url + FIRST)[0]
    figure.get_by_role("button", name="Half step").click()
    expect(figure.locator(".fz-status")).to_contain_text("could not be loaded", timeout=30_000)
    figure.get_by_role("button", name="Play").click()
    figure.get_by_role("button", name="Pause").click()
    assert caption(figure).startswith("Iteration 1, first half")
    page.context.unroute("**/pyodide.asm.wasm")
    figure.get_by_role("button", name="Half step").click()
    expect(figure.locator("progress")).to_be_visible()
    assert caption(figure).startswith("Iteration 1, second half")


def test_a_centre_follows_a_finger(browser, site_url):
    with browser.new_context(viewport={"width": 390, "height": 800}, has_touch=True) as context:
        page = context.new_page()
        figure = figures(page, site_url + FIRST)[0]
        handle = figure.get_by_role("slider", name="Centre 1")
        handle.tap()
        caption(figure)
        box, scrolled = handle.bounding_box(), page.evaluate("scrollY")
        touch = context.new_cdp_session(page)
        for kind, across in (("touchStart", 16), ("touchMove", 60), ("touchMove", 116)):
            point = {"x": box["x"] + across, "y": box["y"] + across / 2}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        caption(figure)
        assert handle.bounding_box()["x"] == pytest.approx(box["x"] + 100, abs=2)
        assert page.evaluate("scrollY") == scrolled


def test_a_readers_picture_is_segmented_without_leaving_the_browser(page, site_url):
    methods, file, image = set(), BytesIO(), fz.datasets.photo("coffee")[::4, ::4]
    page.context.on("request", lambda request: methods.add(request.method))
    figure = figures(page, site_url + FIRST)[0]

    def choose(name, content):
        files = {"name": name, "mimeType": "image/png", "buffer": content}
        figure.locator("[type=file]").set_input_files(files)

    PIL.Image.fromarray(image).save(file, "png")
    choose("cup.png", file.getvalue())
    native = fz.explore(fz.segment(image, 3, fz.methods.fcm(m=2))).figure.draw().caption
    assert_same_words(caption(figure), native)
    choose("<b>notes.png", b"no picture")
    expect(figure.locator(".fz-status")).to_contain_text("cannot read <b>notes.png")
    assert_same_words(caption(figure), native)
    PIL.Image.fromarray(image[..., 0].astype(np.uint16) * 16).save(file := BytesIO(), "png")
    choose("deep.png", file.getvalue())
    expect(figure.locator(".fz-status")).to_contain_text("only 8 of this file's 16 bits")
    assert methods == {"GET"}


def test_figures_follow_the_dark_theme(page, site_url):
    page.emulate_media(color_scheme="dark")
    label = figures(page, site_url + FIRST)[0].locator("svg text").first
    fill = label.evaluate("text => getComputedStyle(text).color")
    assert label.get_attribute("fill") == "currentColor"
    assert min(map(int, re.findall(r"\d+", fill))) > 150
