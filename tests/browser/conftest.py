import itertools
import os
import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

PARTS = ".fz-plot svg, .fz-title, .fz-caption, .fz-numbers, .fz-status strong, .fz-download"
CONTROLS = """.fz-controls > * > button, .fz-choice:has([aria-pressed=false]), .fz-controls select,
    [type=range], [type=checkbox], .fz-handle, .fz-plot[tabindex]"""
KEYS = [f"Shift+Arrow{way}" for way in ("Right", "Left", "Up", "Down")]


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def site():
    """The built site's folder."""
    return Path(os.environ.get("FUZZYSEG_SITE") or Path(__file__).parents[2] / "book/_build/html")


@pytest.fixture(scope="session")
def site_url(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1400, "height": 1000}) as context:
        yield context.new_page()


@pytest.fixture
def work_controls():
    """Work every control of a live figure, and require each to change what the figure shows."""

    def shown(figure):
        expect(figure).not_to_have_attribute("aria-busy", "true", timeout=90_000)
        markup = "".join(figure.locator(PARTS).evaluate_all("all => all.map(p => p.outerHTML)"))
        return re.sub(r"clip\d+", "", markup)  # Vega numbers these afresh

    def changes(figure, control, *actions):
        """One of the actions must do it: a slider at its end can move only one way."""
        before = shown(figure)
        for action in actions:
            action()
            if shown(figure) != before:
                return
        status = figure.locator(".fz-status").inner_text()
        name = control.get_attribute("aria-label") or control.text_content()
        pytest.fail(f"{figure.get_attribute('aria-label')}: {name!r} changed nothing. {status}")

    def work(figure):
        figure.scroll_into_view_if_needed()
        for at in itertools.count():  # a control may add or remove others
            if at >= figure.locator(CONTROLS).count():
                break
            control = figure.locator(CONTROLS).nth(at)
            keys = [partial(control.press, key) for key in KEYS]
            match control.evaluate("node => node.type ?? node.dataset.mode ?? node.role"):
                case "button" | "checkbox":
                    changes(figure, control, control.click)
                case "group":
                    others = control.locator("[aria-pressed=false]")
                    changes(figure, control, others.last.click, others.first.click)
                case "range" | "select-one":
                    changes(figure, control, *(partial(control.press, k) for k in ("End", "Home")))
                case "paint":
                    changes(figure, control, partial(control.press, "Enter"), control.click)
                case "click" | "hover":
                    changes(figure, control, *keys, control.click)
                case _:
                    changes(figure, control, *keys)
        assert at

    return work
