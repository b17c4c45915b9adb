"""The PDF's build, on single pages: what it prints, and what it takes for a fault."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import fuzzyseg_edu as fz
from fuzzyseg_edu.display import html_table
from fuzzyseg_edu.widgets.live import widget

BOOK = Path(__file__).parents[1] / "book"
spec = importlib.util.spec_from_file_location("pdf", BOOK / "pdf.py")
pdf = importlib.util.module_from_spec(spec)
spec.loader.exec_module(pdf)

needs_latex = pytest.mark.skipif(not shutil.which("xelatex"), reason="needs LaTeX")


def typeset(folder, body):
    shutil.copy(BOOK / "latex" / "bookfonts.sty", folder)
    tex = folder / "page.tex"
    tex.write_text(pdf.PROBE.replace("}x", "}" + body), "utf-8")
    pdf.typeset(tex, folder / "out.pdf")
    return folder / "out.pdf"


def test_a_missing_program_is_named_with_the_way_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match=r"needs xelatex.*apt-get install.*texlive-xetex"):
        pdf.require_latex()


@needs_latex
def test_a_missing_font_is_named(monkeypatch, tmp_path):
    fonts = (BOOK / "latex" / "bookfonts.sty").read_text()
    (tmp_path / "bookfonts.sty").write_text(fonts.replace("WenQuanYi Micro Hei", "Absent Hei"))
    monkeypatch.setattr(pdf, "LATEX", tmp_path)
    with pytest.raises(SystemExit, match=r"(?s)Absent Hei.*apt-get install"):
        pdf.require_latex()


@needs_latex
def test_chinese_pinyin_and_symbols_have_glyphs_and_lines_break(tmp_path):
    text = "模糊聚类，图像分割。" * 20 + r" \emph{lǜbō ǎ ǐ ǒ ǔ} x₂ ≤ \texttt{δ ‖x‖ v̄ 图} $α$"
    assert typeset(tmp_path, text).read_bytes().startswith(b"%PDF")


@needs_latex
def test_a_missing_glyph_a_dead_reference_and_a_crossed_margin_stop_the_build(tmp_path):
    with pytest.raises(SystemExit) as stop:
        typeset(tmp_path, r"ཀ \ref{nowhere} \par \rule{2\linewidth}{1pt}")
    for fault in ("Missing character: There is no ཀ", "`nowhere'", r"Overfull \hbox"):
        assert fault in str(stop.value)


def test_live_figures_and_tables_are_printed(tmp_path, monkeypatch):
    pytest.importorskip("myst_nb")
    table = html_table(["name", "share"], [[r"a_b & \input{c}", "50%"]])
    outputs = [{"text/html": table, "text/plain": "lost"}]
    monkeypatch.setenv("FUZZYSEG_STATIC", "1")
    monkeypatch.setattr(widget, "display", lambda data, **_: outputs.append(data))
    fz.explore(fz.segment(fz.datasets.shapes(24).image, 2))._ipython_display_()
    cells = [new_code_cell("x", outputs=[new_output("display_data", data)]) for data in outputs]
    metadata = {"language_info": {"name": "python"}}
    notebook = new_notebook(cells=[new_markdown_cell("# Title"), *cells], metadata=metadata)
    (tmp_path / "source").mkdir()
    nbformat.write(notebook, tmp_path / "source" / "index.ipynb")

    settings = ["-Dextensions=myst_nb,print_outputs,print_tables", "-Dnb_execution_mode=off"]
    run = subprocess.run(
        [sys.executable, "-m", "sphinx", "-C", "-qblatex", *settings, "source", "out"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(BOOK / "extensions")},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    tex = next(tmp_path.glob("out/*.tex")).read_text("utf-8")
    assert tex.count(r"\sphinxincludegraphics") == 1
    assert "The run has converged" in tex
    assert "closeness" in tex
    assert len(tex) < 10_000  # the recorded run is left out
    assert r"a\_b \& \textbackslash{}input\{c\}" in tex
    assert r"50\%" in tex
