"""What the page's Python loads: Pyodide, NumPy for WebAssembly, the library and the figures."""

import json
import re
import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import lazy_loader

import fuzzyseg_edu

PYODIDE = "314.0.8"
PYODIDE_FILES = ["pyodide.mjs", "pyodide.asm.*", "pyodide-lock.json", "python_stdlib.zip"]
# The wheel's platform and Python must be those of this Pyodide.
NUMPY = ["numpy==2.6.0", "--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
PICKLE = re.compile(r'(<script type="text/plain" class="fz-pickle")>([^<]+)')


def add_packages(folder: Path, cache: Path) -> None:
    """Put NumPy and the library beside Pyodide's files, with the list that the worker reads."""
    cache = cache / f"numpy-for-pyodide-{PYODIDE}"
    if not any(cache.glob("*.whl")):
        download = ["download", "--quiet", "--no-deps", "--only-binary=:all:", "--dest", cache]
        subprocess.run([sys.executable, "-m", "pip", *download, *NUMPY], check=True)
    wheel = Path(shutil.copy(next(cache.glob("*.whl")), folder))
    with ZipFile(folder / "library.zip", "w", ZIP_DEFLATED) as archive:
        for package in (fuzzyseg_edu, lazy_loader):
            root = Path(package.__path__[0])
            for file in sorted([*root.rglob("*.py"), *root.rglob("*.pyi")]):
                archive.write(file, file.relative_to(root.parent))
    fetched = [file for file in folder.iterdir() if file.suffix in (".wasm", ".zip", ".whl")]
    size = sum(file.stat().st_size for file in fetched)
    contents = {"bytes": size, "archives": [wheel.name, "library.zip"]}
    (folder / "contents.json").write_text(json.dumps(contents), encoding="utf-8")


def detach_figures(site: Path) -> None:
    """Move each pickled figure to a file of its own, since only a reader who steers it needs it."""
    folder = site / "_static" / "figures"
    folder.mkdir(exist_ok=True)

    def detached(match: re.Match[str]) -> str:
        name = f"{sha256(match[2].encode()).hexdigest()[:16]}.txt"
        (folder / name).write_text(match[2], encoding="ascii")
        return f'{match[1]} data-file="{name}">'

    for page in site.rglob("*.html"):
        page.write_text(PICKLE.sub(detached, page.read_text(encoding="utf-8")), encoding="utf-8")
