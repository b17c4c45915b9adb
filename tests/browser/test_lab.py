"""The course in a real JupyterLab on loopback, started as a reader starts it."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from zipfile import ZipFile

import nbformat
import numpy as np
import PIL.Image
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

SETTINGS = {
    # Render every cell, not only those in view.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}

# MyST marks a broken reference or citation in yellow, bad maths in red, and numbers with a link.
FAULTS = """.jp-MarkdownCell :is(mjx-merror, .katex-error, [class*=text-red], [class*=text-yellow],
    [class*=amber], [title='Link to this Equation'])"""
RAW = r"/[$`\\]|:::|\{\w+\}|<!--|-->|<\/?d|\*\*|\]\(|(^|\s)_|_(\s|$)/"
PROSE = """() => [...document.querySelectorAll(".jp-MarkdownCell .jp-MarkdownOutput, .myst")]
    .map(cell => {
        const copy = cell.cloneNode(true);
        copy.querySelectorAll("code, pre, .katex, mjx-container").forEach(part => part.remove());
        return copy.textContent;
    }).join(" ")"""


@pytest.fixture
def myst():
    return True


@pytest.fixture
def lab_url(tmp_path, myst):
    (tmp_path / "labconfig").mkdir()
    extensions = {"disabledExtensions": {"jupyterlab-myst": not myst}}
    (tmp_path / "labconfig/page_config.json").write_text(json.dumps(extensions))
    server = {"ip": "127.0.0.1", "allow_root": True}
    lab = {"open_browser": False, "expose_app_in_browser": True, "extension_manager": "readonly"}
    (tmp_path / "jupyter_server_config.json").write_text(json.dumps({"ServerApp": server}))
    (tmp_path / "jupyter_lab_config.json").write_text(json.dumps({"LabApp": lab}))
    for plugin, settings in SETTINGS.items():
        file = tmp_path / "lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(settings))
    process = subprocess.Popen(
        [sys.executable, "-m", "fuzzyseg_edu", "lab", tmp_path / "course"],
        env=os.environ
        | dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"], str(tmp_path)),
        start_new_session=True,
    )
    try:
        deadline = time.monotonic() + 60
        while not any(tmp_path.glob("jpserver-*-open.html")):
            assert process.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.2)
        time.sleep(1)
        info = json.loads(next(tmp_path.glob("jpserver-*.json")).read_text())
        yield f"{info['url']}lab/tree/01-fuzzy-c-means.ipynb?token={info['token']}"
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def run_all(page, url):
    page.goto(url)
    expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible(timeout=90_000)
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")


def test_the_first_chapters_figures_are_live_and_reopen_as_stills(page, lab_url, work_controls):
    run_all(page, lab_url)
    figures, stills = page.locator(".fz-figure:visible"), page.locator(".fz-still img:visible")
    expect(figures).to_have_count(4, timeout=120_000)
    expect(stills).to_have_count(0)
    for figure in figures.all():
        work_controls(figure)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    cells = page.locator(".jp-Cell").count()
    figures.first.locator(".fz-plot").first.click()
    page.keyboard.type("xddab")  # elsewhere these cut, delete and insert cells
    assert (page.locator(".jp-Cell").count(), figures.count()) == (cells, 4)

    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    figures.first.get_by_role("button", name="Half step").click()
    expect(figures.first).to_contain_text("this cell again", timeout=20_000)
    page.reload()
    lost = page.get_by_text("model not found")
    expect(lost).to_have_count(4, timeout=90_000)
    expect(lost.locator("visible=true")).to_have_count(0)
    expect(stills).to_have_count(4)


def open_notebook(page, file):
    """Show a notebook in place of the current one, and return it once all its text is drawn."""
    page.evaluate(
        """async path => {
            jupyterapp.shell.currentWidget.dispose();
            await jupyterapp.commands.execute(
                "docmanager:open", {path, kernelPreference: {shouldStart: false, canStart: false}});
        }""",
        file.name,
    )
    notebook = page.locator(".jp-Notebook:visible")
    texts = sum(cell.cell_type == "markdown" for cell in nbformat.read(file, 4).cells)
    drawn = notebook.locator(".jp-MarkdownCell:has(p, h1, h2, h3, li, table, details)")
    expect(drawn).to_have_count(texts, timeout=60_000)
    return notebook


def check_rendering(notebook, file, myst):
    cells = nbformat.read(file, 4).cells
    source = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    displayed = notebook.locator(".katex-display" if myst else "mjx-container[display]")
    expect(displayed).to_have_count(source.count("$$") // 2, timeout=60_000)
    folds = notebook.locator(".jp-MarkdownCell details")
    expect(folds).to_have_count(source.count("<details>"))
    expect(notebook.locator(".jp-MarkdownCell details[open]")).to_have_count(0)
    notebook.page.wait_for_function(f"() => !{RAW}.test(({PROSE})())", polling=500, timeout=20_000)
    expect(notebook.locator(FAULTS)).to_have_count(0)


@pytest.mark.parametrize("myst", [True, False], ids=["with MyST", "plain"])
def test_notebooks_show_nothing_raw_and_link_to_each_other(page, lab_url, tmp_path, myst):
    """Two notebooks have every construct between them. Set EVERY_NOTEBOOK=1 to open them all."""
    page.goto(lab_url.replace("01-fuzzy-c-means", "paper-n-fcm"))
    expect(page.locator(".jp-Notebook h1")).to_be_visible(timeout=90_000)
    files = [tmp_path / f"course/{name}.ipynb" for name in ("10-ait2ifcm", "paper-ait2ifcm")]
    if os.environ.get("EVERY_NOTEBOOK"):
        files = sorted(set(tmp_path.glob("course/*.ipynb")) - set(files)) + files
    for file in files:
        notebook = open_notebook(page, file)
        check_rendering(notebook, file, myst)
    link = notebook.locator("a[href*='.ipynb'][href*='#']").first
    anchor = link.get_attribute("href").partition("#")[2]
    link.click()
    expect(page.locator(".jp-Notebook:visible h1")).not_to_contain_text("paper", timeout=60_000)
    heading = page.get_by_role("heading", name=re.compile(re.sub(r"\W+", ".+", anchor.rstrip("?"))))
    expect(heading).to_be_in_viewport(timeout=60_000)


def test_the_playground_takes_a_large_upload_and_gives_it_back(page, lab_url, tmp_path):
    photo = (
        np.random.default_rng(0).integers(256, size=(2000, 2100, 3), dtype=np.uint8) // 128 * 200
    )
    PIL.Image.fromarray(photo).save(tmp_path / "mine.bmp")  # beyond the server's usual 10 MB
    cell = new_code_cell(
        "import fuzzyseg_edu as fz; fz.widgets.playground(fz.datasets.photo('text'))"
    )
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=[cell], metadata=kernel), tmp_path / "course/play.ipynb")
    run_all(page, lab_url.replace("01-fuzzy-c-means", "play"))
    board = page.locator(".fz-figure")
    with page.expect_file_chooser(timeout=60_000) as chooser:
        board.get_by_role("button", name="Upload a picture").click(timeout=60_000)
    chooser.value.set_files(tmp_path / "mine.bmp")
    expect(board).to_contain_text("from 2100 × 2000", timeout=60_000)
    board.get_by_role("combobox", name="Method").select_option("fcs")
    expect(board).to_contain_text("fcs(eta=0.1", timeout=60_000)
    for eta, caption in (("soft", "No labels. eta"), ("0.2", "fcs(eta=0.2")):
        board.get_by_label("eta").fill(eta)
        board.get_by_label("eta").press("Enter")
        expect(board).to_contain_text(caption, timeout=60_000)
    board.get_by_role("button", name="Run at full size").click()
    with page.expect_download(timeout=60_000) as download:
        board.get_by_role("link").click(timeout=60_000)
    labels = ZipFile(download.value.path()).extract("mine_labels.png", tmp_path)
    assert PIL.Image.open(labels).size == (2100, 2000)
