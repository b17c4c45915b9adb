"""The code that runs a reader's answer on the site, and every exercise that it has to run."""

import json
import re
import subprocess
import sys

import pytest
from coding_exercises import coding_exercises
from test_numpy_alone import BLOCKER

from fuzzyseg_edu import exercises
from fuzzyseg_edu.course import chapters
from fuzzyseg_edu.exercises.workbench import MOST_SHOWN, run

CHECKERS = [name for name in exercises.__all__ if name.startswith("check_")]
CHECK = "fz.exercises.check_purity(purity)"
RIGHT = "def purity(N):\n    return N.max(axis=0).sum() / N.sum()\n"
RUN_ALL = """
import json, sys
from fuzzyseg_edu.exercises.workbench import run

print(json.dumps([run(code, check) for code, check in json.load(sys.stdin)]))
"""


def test_every_checker_has_one_exercise_and_every_chapter_a_checker():
    names = [re.search(r"check_\w+", exercise.check)[0] for exercise in coding_exercises()]
    assert sorted(names) == CHECKERS
    assert all("exercises.check_" in path.read_text(encoding="utf-8") for path in chapters())


@pytest.mark.parametrize(
    ("cell", "message"), [("starter", "Not answered"), ("solution", "Correct")]
)
def test_every_exercise_runs_with_numpy_alone(cell, message, tmp_path):
    (program := tmp_path / "run_all.py").write_text(RUN_ALL)
    jobs = [(getattr(exercise, cell), exercise.check) for exercise in coding_exercises()]
    command = [sys.executable, "-c", BLOCKER, program]
    reports = json.loads(subprocess.check_output(command, input=json.dumps(jobs), text=True))
    for (_, check), report in zip(jobs, reports, strict=True):
        assert report["message"].startswith(message), check
        assert report["passed"] == (cell == "solution")


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("x = 1\ndef purity(N)\n    pass", 2, "SyntaxError: expected ':'"),
        ("def purity(N):\nreturn 1", 2, "IndentationError"),
        ("\n\n1 / 0", 3, "ZeroDivisionError"),
        ("def purity(N):\n    x = 1\n    return y", 3, "it raises NameError"),
        ("def f(N):\n    return np.stack([N, 1])\ndef purity(N):\n    f(N)", 2, "ValueError"),
        ("def purity(N):\n    return purity(N)", 2, "RecursionError"),
        ("def purity(N):\n    raise SystemExit(1)", 2, "SystemExit"),
        ("\neval('(')", 2, "SyntaxError"),
        ("import no_such_package", 1, "This page has NumPy"),
        ("def renamed(N):\n    return 1", None, "'purity' is not defined"),
        ("def purity(N):\n    return 'high'", None, "ValueError"),
    ],
)
def test_an_error_comes_with_its_line(code, line, message):
    report = run(code, CHECK)
    assert not report["passed"]
    assert report["line"] == line
    assert message in report["message"]


def test_printed_text_is_kept_up_to_an_error():
    code = "import sys\nprint('<b>')\nprint(2, file=sys.stderr)\n1 / 0"
    assert run(code, CHECK)["printed"] == "<b>\n2\n"


def test_the_search_for_a_hint_prints_nothing():
    assert run("def purity(N):\n    print(N.shape)\n    return 0", CHECK)["printed"] == "(3, 3)\n"


def test_long_output_is_cut_but_the_verdict_stands():
    report = run(f"print('x' * 50_000)\n{RIGHT}", CHECK)
    assert report["passed"]
    assert report["printed"] == "x" * MOST_SHOWN + "\n… The rest is not shown."


def test_an_endless_loop_that_prints_is_ended():
    code = "def f(*arguments):\n    while True:\n        print('again')"
    report = run(code, "fz.exercises.check_fcm(f)")
    assert "endless loop" in report["message"]
    assert report["line"] == 3
    assert report["printed"].startswith("again\nagain\n")


def test_a_run_forgets_the_one_before():
    assert run(RIGHT, CHECK)["passed"]
    assert "not defined" in run("", CHECK)["message"]
