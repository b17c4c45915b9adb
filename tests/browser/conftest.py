import os
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright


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
    """Move every control of a widget, and require each move to change the picture."""

    def changes(player, action):
        picture = player.locator("img:visible")
        before = picture.get_attribute("src")
        action()
        expect(picture).not_to_have_attribute("src", before, timeout=10_000)
        expect(picture).not_to_have_js_property("naturalWidth", 0)

    def work(player):
        player.scroll_into_view_if_needed()
        moves = 0
        rows = player.locator(".widget-toggle-buttons").all()
        for row in rows:
            first, *others = row.locator(".widget-toggle-button").all()
            # With several rows, each goes back to its first choice before the next is tried.
            for button in (*others, first) if len(rows) > 1 else others:
                changes(player, button.click)
                moves += 1
        for handle in player.locator(".noUi-handle:visible").all():
            for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
                changes(player, lambda handle=handle, key=key: handle.press(key))
            track = handle.locator("xpath=ancestor::*[contains(@class, 'noUi-target')]")
            changes(player, lambda track=track: track.click(position={"x": 1, "y": 2}))
            moves += 1
        for play in player.locator(".widget-play:visible").all():
            changes(player, play.locator("button").first.click)
            play.locator("button").nth(1).click()
        assert moves

    return work
