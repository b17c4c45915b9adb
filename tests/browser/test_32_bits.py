"""A browser's Python has 32 bits, and NumPy alone. The core gives the same results there."""

import subprocess
import sys
from pathlib import Path

PROGRAM = Path(__file__).parents[1] / "numpy_alone.py"
CAPTURED = """(lambda out: [
    __import__("sys").maxsize,
    setattr(__import__("sys"), "stdout", out),
    exec({program!r}, {{"__name__": "__main__"}}),
    out.getvalue(),
])(__import__("io").StringIO())"""


def test_webassembly_prints_what_native_python_does(page, site_url):
    page.goto(site_url)
    expression = CAPTURED.format(program=PROGRAM.read_text(encoding="utf-8"))
    call = "text => new fuzzyseg.Python().call('builtins', 'eval', [text])"
    largest, *_, printed = page.evaluate(call, expression)
    assert largest < 2**32
    assert printed == subprocess.check_output([sys.executable, PROGRAM], text=True)
