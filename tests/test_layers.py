import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import fuzzyseg_edu

PACKAGE = Path(fuzzyseg_edu.__file__).parent
# Each may import only from the rows above its own.
LAYERS = [
    {"arrays", "__version__"},
    {"inputs"},
    {"core", "pictures"},
    {"features"},
    {"methods", "result"},
    {"fitting"},
    {"api", "io", "metrics"},
    {"datasets", "estimator", "outliers", "plots", "display", "selection"},
    {"comparison", "exercises", "course"},
    {"widgets"},
    {"cli"},
    {"__init__", "__main__"},
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names}
# A result draws itself when a notebook asks, and loads the plots only then.
DISPLAY_HOOKS = {("result", "plots")}


def imports(node, package):
    """The parts of the library that some code imports when it runs, even inside a function."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.ImportFrom) and node.level:
        module = resolve_name("." * node.level + (node.module or ""), package)
        yield from (f"{module}.{alias.name}".split(".")[1] for alias in node.names)
    for child in ast.iter_child_nodes(node):
        yield from imports(child, package)


def test_imports_run_one_way():
    found = set()
    for file in PACKAGE.rglob("*.py"):
        place = file.relative_to(PACKAGE.parent).with_suffix("").parts
        tree = ast.parse(file.read_text(encoding="utf-8"))
        found |= {(place[1], other) for other in imports(tree, ".".join(place[:-1]))}
    assert {(a, b) for a, b in found if a != b and HEIGHT[b] >= HEIGHT[a]} == DISPLAY_HOOKS
    beside = {"io", "metrics", "datasets"}
    assert not {(a, b) for a, b in found if a in beside and b in {"methods", "api"}}


def test_segmenting_loads_no_heavy_library():
    program = "import sys, fuzzyseg_edu as fz; fz.cluster([0, 1, 5], 2); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"matplotlib", "ipywidgets", "sklearn", "scipy"} & set(loaded)


def test_every_public_name_resolves():
    assert all(getattr(fuzzyseg_edu, name) for name in fuzzyseg_edu.__all__)
