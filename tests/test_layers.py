import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import fuzzyseg_edu

PACKAGE = Path(fuzzyseg_edu.__file__).parent
# Each may import only from the rows above its own.
LAYERS = [
    {"arrays", "__version__"},
    {"inputs"},
    {"core", "pictures", "projection"},
    {"features", "plots"},
    {"methods", "result"},
    {"collapse", "state_checks", "option_text"},
    {"fitting"},
    {"api", "io", "metrics"},
    {"datasets", "estimator", "outliers", "display", "selection"},
    {"comparison", "exercises", "course"},
    {"widgets"},
    {"cli"},
    {"__init__", "__main__"},
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names}


def imports(tree, package):
    """The parts of the library that some code imports, even for types or inside a function."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}".split(".")[1] for alias in node.names)


def test_imports_run_one_way():
    found = set()
    for file in PACKAGE.rglob("*.py"):
        place = file.relative_to(PACKAGE.parent).with_suffix("").parts
        tree = ast.parse(file.read_text(encoding="utf-8"))
        found |= {(place[1], other) for other in imports(tree, ".".join(place[:-1]))}
    assert not {(a, b) for a, b in found if a != b and HEIGHT[b] >= HEIGHT[a]}
    beside = {"io", "metrics", "datasets"}
    assert not {(a, b) for a, b in found if a in beside and b in {"methods", "api"}}
    assert {a for a, b in found if b == "plots"} == {"result", "comparison"}


@pytest.mark.parametrize("name", ["camera", "coffee"])
def test_default_fcm_enters_at_most_fifty_functions(name):
    image, entered = fuzzyseg_edu.datasets.photo(name), set()
    fuzzyseg_edu.segment(image, 3)
    sys.setprofile(lambda frame, event, _: entered.add(frame.f_code))
    try:
        fuzzyseg_edu.segment(image, 3)
    finally:
        sys.setprofile(None)
    assert 10 < sum(Path(code.co_filename).is_relative_to(PACKAGE) for code in entered) <= 50


def test_segmenting_loads_no_heavy_library():
    program = "import sys, fuzzyseg_edu as fz; fz.cluster([0, 1, 5], 2); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"matplotlib", "ipywidgets", "sklearn", "scipy"} & set(loaded)


def test_every_public_name_resolves():
    assert all(getattr(fuzzyseg_edu, name) for name in fuzzyseg_edu.__all__)
