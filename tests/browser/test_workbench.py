"""The exercises' editors on the built site, used as a reader would use them."""

import subprocess
import sys

import pytest
from coding_exercises import coding_exercises
from playwright.sync_api import expect

CHAPTER = "notebooks/01-fuzzy-c-means.html"
FCM = next(exercise for exercise in coding_exercises() if "check_fcm" in exercise.check)
RIGHT = FCM.solution.partition("assert")[0]
WRONG = RIGHT.replace("m) ** m", "m)")
ENDLESS = "def my_fcm(*arguments):\n    while True:\n        pass"
PATIENCE = 90_000  # milliseconds, for Python to load on a busy machine


class Workbench:
    def __init__(self, page, name="my_fcm"):
        self.page = page
        self.root = page.get_by_role("group", name=f"Exercise: {name}")
        self.editor = self.root.get_by_role("textbox", name=f"Python code of {name}")
        self.verdict = self.root.get_by_role("status")

    @property
    def code(self):
        return self.root.locator(".CodeMirror").evaluate("node => node.CodeMirror.getValue()")

    def paste(self, code):
        self.editor.click()
        self.editor.press("ControlOrMeta+a")
        self.editor.evaluate(PASTE, code)

    def press(self, name):
        self.root.get_by_role("button", name=name).click()

    def run(self, code, verdict):
        self.paste(code)
        self.press("Run")
        self.says(verdict)

    def says(self, verdict):
        expect(self.verdict).to_contain_text(verdict, timeout=PATIENCE)


PASTE = """(editor, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


@pytest.fixture
def bench(page, site_url):
    page.goto(site_url + CHAPTER)
    return Workbench(page)


def test_a_blank_a_wrong_and_a_right_answer(page, site_url):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.goto(site_url + CHAPTER)
    bench = Workbench(page)
    assert not any("pyodide" in url for url in requests)
    bench.press("Run")
    expect(bench.root.get_by_role("progressbar")).to_be_visible()
    bench.says("Not answered yet")
    yours, ours = (bench.root.locator(f"img[alt^={whose}]") for whose in ("Your", "Our"))

    bench.run(WRONG, "raise the memberships to the power m")
    expect(yours).to_have_js_property("naturalWidth", 48)
    assert yours.get_attribute("src") != ours.get_attribute("src")
    bench.run(RIGHT, "Correct on every case")
    assert yours.get_attribute("src") == ours.get_attribute("src")
    assert all(url.startswith((site_url, "data:")) for url in requests)


def test_an_error_shows_its_line(bench):
    marked = bench.root.locator(".workbench-error")
    bench.run("x = 1\ndef my_fcm(image)\n    pass", "Line 2: def my_fcm(image)")
    bench.says("SyntaxError")
    bench.run("def my_fcm(*a):\n    x = 1\n    return np.stack([a[0], x])", "Line 3: return np")
    expect(marked).to_contain_text("return np.stack")
    bench.editor.press("x")
    expect(marked).to_have_count(0)
    bench.run("def my_fcm(*a):\n    return my_fcm(*a)", "RecursionError")
    bench.run("import sys\nsys.exit()", "Line 2: sys.exit()")
    bench.run("import scipy", "This page has NumPy")
    bench.run(RIGHT, "Correct")


def test_an_endless_loop_can_be_stopped(bench):
    bench.run(ENDLESS, "press Stop")
    bench.paste(RIGHT)  # the page still responds
    assert bench.code == RIGHT
    bench.press("Stop")
    bench.says("Stopped")
    expect(bench.root.get_by_role("button", name="Run")).to_be_focused()
    bench.press("Run")
    bench.says("Correct")


def test_an_endless_loop_does_not_hold_up_another_exercise(bench):
    bench.run(ENDLESS, "press Stop")
    other = Workbench(bench.page, "my_centers")
    other.press("Run")
    bench.says("Stopped")
    other.says("Not answered yet")


def test_printed_output_is_text_and_is_limited(bench):
    markup, printed = "<img src=x><b>$$x$$</b>", bench.root.locator(".workbench-printed pre")
    bench.run(f"print('{markup}')\nraise ValueError('{markup}')", f"ValueError: {markup}")
    expect(printed).to_have_text(markup)
    expect(bench.root.locator("img, b")).to_have_count(0)
    bench.run(ENDLESS.replace("pass", "print('again')"), "endless loop")
    assert 5_000 < len(printed.inner_text()) < 11_000


def test_work_survives_a_reload_and_reaches_other_tabs(bench):
    other_tab = Workbench(bench.page.context.new_page())
    other_tab.page.goto(bench.page.url)
    bench.paste("# μ, my own\n")
    expect(other_tab.editor).to_contain_text("my own")
    bench.page.reload()
    assert bench.code == "# μ, my own\n"
    assert "your code here" in Workbench(bench.page, "my_centers").code


def test_reset_asks_first_and_can_be_undone(bench):
    starter = bench.code
    bench.paste(RIGHT)
    bench.page.once("dialog", lambda dialog: dialog.dismiss())
    bench.press("Reset")
    assert bench.code == RIGHT
    bench.page.on("dialog", lambda dialog: dialog.accept())
    bench.press("Reset")
    assert bench.code == starter
    bench.editor.press("ControlOrMeta+z")
    assert bench.code == RIGHT
    bench.press("Reset")
    bench.page.reload()
    assert bench.code == starter


def test_the_download_is_a_program_that_checks_itself(bench):
    bench.paste(f"{RIGHT}assert eq.memberships  # μ")
    with bench.page.expect_download() as download:
        bench.press("Download")
    assert download.value.suggested_filename == "my_fcm.py"
    assert b"Correct" in subprocess.check_output([sys.executable, download.value.path()])


def test_the_keyboard_alone_is_enough(bench):
    keyboard, run = bench.page.keyboard, bench.root.get_by_role("button", name="Run")
    starter = bench.code
    run.press("Shift+Tab")
    expect(bench.editor).to_be_focused()
    keyboard.press("Tab")
    expect(run).to_be_focused()
    assert bench.code == starter

    keyboard.press("Shift+Tab")
    keyboard.press("ControlOrMeta+a")
    keyboard.type("def my_fcm(*a):\nx = 1\n")
    keyboard.press("Backspace")
    keyboard.press("Tab")
    keyboard.type("return x / 0")
    assert bench.code == "def my_fcm(*a):\n    x = 1\n    return x / 0"
    keyboard.press("Control+Enter")
    bench.says("ZeroDivisionError")
    keyboard.type("y")
    keyboard.press("Shift+Enter")
    bench.says("SyntaxError")
    keyboard.press("Escape")
    keyboard.press("Tab")
    expect(run).to_be_focused()


def test_it_works_by_touch_on_a_phone(browser, site_url):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone) as context:
        bench = Workbench(context.new_page())
        bench.page.goto(site_url + CHAPTER)
        bench.paste("print(6 * 7")
        bench.root.get_by_text("already imported").tap()
        bench.editor.locator("pre").tap()
        expect(bench.editor).to_be_focused()
        # A screen keyboard sends no keys, and its last word is unfinished when Run is tapped.
        word = {"text": "0)", "selectionStart": 2, "selectionEnd": 2}
        context.new_cdp_session(bench.page).send("Input.imeSetComposition", word)
        bench.root.get_by_role("button", name="Run").tap()
        bench.says("not defined")
        expect(bench.root.locator(".workbench-printed pre")).to_have_text("420")
        bench.run(f"{WRONG}print('wide ' * 99)", "Wrong")
        assert bench.page.evaluate("document.documentElement.scrollWidth") <= 390
        sizes = "nodes => nodes.map(node => parseFloat(getComputedStyle(node).fontSize))"
        assert min(bench.root.locator(":visible").evaluate_all(sizes)) >= 12


def test_from_a_file_it_saves_and_says_what_is_missing(page, site):
    page.goto((site / CHAPTER).as_uri())
    bench = Workbench(page)
    bench.run(RIGHT, "opened as a file")
    page.reload()
    assert bench.code == RIGHT


def test_a_failed_load_is_explained_and_can_be_tried_again(bench):
    bench.page.context.route("**/library.zip", lambda route: route.abort())
    bench.run(RIGHT, "could not be loaded")
    bench.page.context.unroute("**/library.zip")
    bench.press("Run")
    bench.says("Correct")


def test_without_storage_it_still_edits_and_says_so(page, site_url):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    page.goto(site_url + CHAPTER)
    bench = Workbench(page)
    bench.paste(RIGHT)
    expect(bench.root).to_contain_text("cannot save")
    assert bench.code == RIGHT


@pytest.mark.parametrize("name", sorted({exercise.page for exercise in coding_exercises()}))
def test_every_exercise_has_an_editor_in_which_its_solution_passes(page, site_url, name):
    page.goto(f"{site_url}notebooks/{name}.html")
    exercises = [exercise for exercise in coding_exercises() if exercise.page == name]
    expect(page.locator(".workbench")).to_have_count(len(exercises))
    for exercise in exercises:
        bench = Workbench(page, exercise.check.partition("(")[2].removesuffix(")"))
        assert bench.code.strip() == exercise.starter.strip()
        bench.run(exercise.solution, "Correct on every case")
