"""The core works with every package blocked but NumPy and lazy_loader, as in a browser."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from hypothesis import given, strategies as st
from scipy.optimize import linear_sum_assignment

import fuzzyseg_edu as fz
from fuzzyseg_edu.metrics.assignment import best_matching

PROGRAM = Path(__file__).with_name("numpy_alone.py")
BLOCKER = """
import runpy, sys

class Blocker:
    def find_spec(self, name, path, target=None):
        allowed = {*sys.stdlib_module_names, "numpy", "lazy_loader", "fuzzyseg_edu"}
        if name.partition(".")[0] not in allowed and not name.startswith("_sysconfigdata"):
            raise ModuleNotFoundError(f"{name} is blocked", name=name)

sys.meta_path.insert(0, Blocker())
runpy.run_path(sys.argv[1])
"""


def output(*arguments):
    ran = subprocess.run([sys.executable, *arguments, PROGRAM], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def test_the_results_are_the_same_without_the_other_packages():
    blocked = output("-c", BLOCKER)
    assert blocked == output()
    assert len(blocked.splitlines()) > len(fz.METHODS) - 5 + len(fz.exercises.__all__)


@given(st.integers(1, 9), st.integers(1, 9), st.sampled_from([2, 5, 10**6]), st.integers(0, 999))
def test_the_matching_is_as_good_as_scipys(rows, columns, levels, seed):
    gains = np.random.default_rng(seed).integers(levels, size=(rows, columns)) / 7 - 0.2
    t, i = best_matching(gains)
    assert len(set(t)) == len(set(i)) == min(rows, columns)
    assert np.isclose(gains[t, i].sum(), gains[linear_sum_assignment(gains, maximize=True)].sum())
