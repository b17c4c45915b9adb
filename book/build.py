"""Build the site in book/_build/html, running every notebook, with warnings as errors."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

import runtime
import yaml
from pdf import require_latex, typeset
from slides import write_slides

from fuzzyseg_edu.course import write_course
from fuzzyseg_edu.widgets.live import widget

BOOK = Path(__file__).resolve().parent
DOWNLOADS = BOOK / "_build" / "downloads"
PDF_NAME = "fuzzy-c-means.pdf"

# The site carries its own copies of these, so that it works with no network and from a folder.
SCRIPTS = {
    "codemirror": ("5.65.21", ["lib/codemirror.*", "mode/python/python.js"]),
    "mathjax": ("3.2.2", ["es5/tex-svg-full.js"]),
    "pyodide": (runtime.PYODIDE, runtime.PYODIDE_FILES),
    "reveal.js": ("5.2.1", ["dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js"]),
}


def vendor(package: str, version: str, patterns: list[str], folder: Path) -> None:
    """Copy files of an npm package into the site, with its licence."""
    name = package.rpartition("/")[2]
    cache = DOWNLOADS / f"{name}-{version}"
    if not (cache / "package").exists():
        if not (npm := shutil.which("npm")):
            sys.exit("Building the site needs npm, which comes with Node.js, to get its scripts.")
        cache.mkdir(parents=True, exist_ok=True)
        subprocess.run([npm, "pack", "--silent", f"{package}@{version}"], cwd=cache, check=True)
        shutil.unpack_archive(next(cache.glob("*.tgz")), cache)
    target = folder / name
    target.mkdir(parents=True)
    for pattern in [*patterns, "LICENSE"]:
        for file in (cache / "package").glob(pattern):
            shutil.copy(file, target)


def gather_sources(build: Path) -> None:
    """Sphinx wants every page under one folder, so the sources are gathered afresh each time."""
    for stale in ("source", "html", "jupyter_execute", ".doctrees", "latex"):
        shutil.rmtree(build / stale, ignore_errors=True)
    source, skipped = build / "source", shutil.ignore_patterns("_build", "*.ipynb", ".*")
    shutil.copytree(BOOK, source, ignore=skipped)
    shutil.copytree(BOOK.parent / "notebooks", source / "notebooks", ignore=skipped)
    write_course(source / "course")  # for the download buttons
    folder = source / "assets" / "vendor"
    for package, (version, patterns) in SCRIPTS.items():
        vendor(package, version, patterns, folder)
    (folder / "vega.js").write_text(f"(() => {{{widget.vega_script()}}})()", encoding="utf-8")
    for name in ("figure.js", "figure.css"):
        (source / "assets" / name).write_text(widget.asset(name), encoding="utf-8")
    runtime.add_packages(folder / "pyodide", DOWNLOADS)


def keep_only(prefixes: list[str], source: Path) -> None:
    """Reduce the book to an empty first page and the pages whose names start with these."""
    found = [file for start in prefixes for file in sorted(source.glob(f"**/{start}*.md"))]
    pages = [{"file": file.relative_to(source).as_posix()} for file in found]
    (source / "index.md").write_text("# Preview\n", encoding="utf-8")
    part = {"caption": "Pages", "numbered": True, "chapters": pages}
    contents = {"format": "jb-book", "root": "index", "parts": [part]}
    (source / "_toc.yml").write_text(yaml.safe_dump(contents), encoding="utf-8")


def run_sphinx(builder: str, build: Path, pdf: bool, is_whole: bool = True) -> None:
    """The first builder to run executes the notebooks, and the next reads their cached outputs."""
    program = "from jupyter_book.cli.main import main; main()"
    options = ["--builder", builder, "--path-output", str(build.parent)]
    # A part of the book has links to pages that it lacks.
    options += ["--warningiserror", "--keep-going"] if is_whole else []
    command = [sys.executable, "-c", program, "build", str(build / "source"), *options]
    settings = {"FUZZYSEG_STATIC": "1", "FUZZYSEG_PDF": PDF_NAME if pdf else ""}
    if status := subprocess.run(command, env=os.environ | settings).returncode:
        sys.exit(status)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdf", action="store_true", help=f"also typeset the site's {PDF_NAME}")
    parser.add_argument(
        "--reuse",
        action="store_true",
        help="run only the notebooks whose code has changed since the last build; "
        "a change to the library, or to a cell's caption or tags, goes unnoticed",
    )
    parser.add_argument(
        "--only", nargs="+", metavar="PAGE", help="preview the pages whose names start with these"
    )
    parser.add_argument("--into", type=Path, default=BOOK, help="the folder in which _build goes")
    options = parser.parse_args()
    build = options.into.resolve() / "_build"
    site = build / "html"
    if options.pdf:
        require_latex()
    if not options.reuse:
        shutil.rmtree(build / ".jupyter_cache", ignore_errors=True)
    gather_sources(build)
    if options.only:
        keep_only(options.only, build / "source")
    run_sphinx("html", build, options.pdf, is_whole=not options.only)
    write_slides(executed=build / "jupyter_execute" / "notebooks", target=site / "slides")
    runtime.detach_figures(site)
    # Jekyll, which GitHub Pages runs on a published branch, would drop _static and _images.
    (site / ".nojekyll").touch()
    if options.pdf:
        run_sphinx("latex", build, options.pdf, is_whole=not options.only)
        typeset(build / "latex" / "book.tex", site / PDF_NAME)


if __name__ == "__main__":
    main()
