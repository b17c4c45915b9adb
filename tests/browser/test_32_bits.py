"""A browser's Python has 32 bits, and NumPy alone. The core gives the same results there."""

import subprocess
import sys
from pathlib import Path

import lazy_loader

ROOT = Path(__file__).parents[2]
PYODIDE = ROOT / "build" / "pyodide"  # `make browser-test` fetches it
PROGRAM = ROOT / "tests" / "numpy_alone.py"
RUNNER = """
import { loadPyodide } from "pyodide";
const [wheel, project, loader] = process.argv.slice(1);
const python = await loadPyodide();
await python.loadPackage(wheel, { messageCallback: () => {} });
python.mountNodeFS("/project", project);
python.mountNodeFS("/packages/lazy_loader", loader);
python.runPython(`
import runpy, sys
sys.dont_write_bytecode, sys.path[:0] = True, ["/project", "/packages"]
assert sys.maxsize < 2**32
runpy.run_path("/project/tests/numpy_alone.py")
`);
"""


def test_webassembly_prints_what_native_python_does():
    (wheel,) = PYODIDE.glob("numpy-*.whl")
    command = ["node", "--input-type=module", "-e", RUNNER, wheel, ROOT, *lazy_loader.__path__]
    ran = subprocess.run(command, cwd=PYODIDE, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr[-2000:]
    assert ran.stdout == subprocess.check_output([sys.executable, PROGRAM], text=True)
