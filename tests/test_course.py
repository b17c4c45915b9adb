"""The notebooks that `fuzzyseg lab` writes, and `fuzzyseg rerun`."""

import ast
import builtins
import errno
import json
import re
import symtable
import sys
from pathlib import Path
from types import SimpleNamespace

import jupytext
import nbformat
import PIL.Image
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from fuzzyseg_edu.cli import main
from fuzzyseg_edu.course import chapters, papers, sources, write_course
from fuzzyseg_edu.course.book import Book, slug
from fuzzyseg_edu.course.portable import ANSWER, FOLD, portable

PAGES = {path.stem: path for path in [*chapters(), *papers().values()]}
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
every_page = pytest.mark.parametrize("name", PAGES)


def written(folder, **options):
    return {path.stem: nbformat.read(path, 4) for path in write_course(folder, **options)}


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    return written(tmp_path_factory.mktemp("full"))


@pytest.fixture(scope="module")
def student(tmp_path_factory):
    return written(tmp_path_factory.mktemp("student"), student=True)


@pytest.fixture(scope="module")
def book():
    return Book()


def cells(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


def text(notebook):
    return "\n\n".join(cells(notebook, "markdown"))


def prose(notebook):
    """The Markdown without its code, maths and the lines that open a fold."""
    opening = FOLD.partition("\n\n{body}")[0].format(title="TITLE")
    bare = re.sub(re.escape(opening).replace("TITLE", ".+"), "", text(notebook))
    bare = re.sub(r"^```\w*\n.*?^```$|\$\$.+?\$\$", "", bare, flags=re.DOTALL | re.MULTILINE)
    return re.sub(r"(?<!\})`[^`]+`|\$[^$]+\$", "", bare)


@pytest.fixture
def small_book(tmp_path, monkeypatch):
    """Put other pages in place of the book's, and work in an empty folder."""
    monkeypatch.setattr(sources, "PACKAGE", tmp_path / "package")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "package/notebooks").mkdir(parents=True)

    def add(name, *parts):
        parts = [new_markdown_cell(part) if isinstance(part, str) else part for part in parts]
        path = tmp_path / f"package/notebooks/{name}.md"
        jupytext.write(new_notebook(cells=parts, metadata=KERNEL), path, fmt="md:myst")

    exercise = "```{exercise} Add\n:label: ex\n\nAdd.\n```\n\n```{solution-start} ex\n```\n\nTwo."
    for name in ("01-one", "02-two"):
        add(name, f"# Title\n\n{exercise}\n\n```{{solution-end}}\n```")
    return add


def test_the_papers_follow_the_chapters(full):
    assert list(full) == list(PAGES)
    for name, notebook in full.items():
        nbformat.validate(notebook)
        number = re.match(r"# (\d*)", notebook.cells[0].source)[1]
        assert number == ("" if name.startswith("paper-") else str(int(name[:2])))


@every_page
def test_nothing_raw_is_left(full, student, name):
    role, directive, option, label = r"\{[\w:]+\}`", r"(?:```|:::)", r"^:\w+:", r"\(eq-|^\(.+\)=$"
    citation, comment, page = r"(?<!\w)@\w", r"^%|^\+\+\+", r"\.md[)#]|\]\(\.\./"
    raw = "|".join([role, directive, option, label, citation, comment, page, r"\$"])
    for notebook in (full[name], student[name]):
        assert not re.findall(f".*(?:{raw}).*", prose(notebook), re.MULTILINE)


@every_page
def test_every_link_has_its_target(full, book, name):
    link = r"\]\((?!http)([^#)]*)#?((?:[^()]|\([^()]*\))*)\)"
    for file, anchor in re.findall(link, prose(full[name])):
        assert file.endswith(".ipynb")
        headings = re.findall("^#+ (.+)", text(full[Path(file).stem]), re.MULTILINE)
        assert not anchor or anchor in [re.sub("[*`]", "", h).replace(" ", "-") for h in headings]
    source = PAGES[name].read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\((?:([\w-]+)\.md)?(?:#([\w-]+))?\)", source):
        blocks = book.pages[target or name].blocks
        assert not anchor or anchor in [
            slug(block.text) for block in blocks if block.kind[0] == "h"
        ]


@every_page
def test_no_paragraph_equation_or_exercise_is_lost(full, name):
    source, copy = PAGES[name].read_text(encoding="utf-8"), text(full[name])
    assert copy.count("$$") == source.count("$$")
    assert copy.count(r"\tag{") == source.count("$$ (")
    assert copy.count("### Exercise") == copy.count("<b>Solution") == source.count("{exercise}")
    markup = r"\]\(.*?\)|\{eq\}`.*?`|\{(div|solution-\w+)\}.*|\{\w+\}|:\w+:.*|\(eq-.*"
    original = re.sub(markup, " ", text(jupytext.read(PAGES[name])))
    assert not [word for word in re.findall("[a-z]{4,}", original) if word not in copy]


def test_numbers_and_links_reach_across_pages(small_book):
    small_book("03-three", "# C\n\n## A\n\n$$\na\n$$\n\n## It's B?\n\n$$\nb\n$$ (eq-b)")
    small_book("paper-x", "# X\n\nBy {eq}`eq-b`, [B](03-three.md#its-b) and [M](../manual.md#m).")
    course = written(Path("course"))
    assert "b\n\\tag{3.1}" in text(course["03-three"])
    assert "### Exercise 2.1. Add" in text(course["02-two"])
    assert text(course["paper-x"]) == "# X\n\nBy (3.1), [B](03-three.ipynb#3.2.-It's-B?) and M."


@pytest.mark.parametrize("fault", ["{eq}`eq-none`", "```{figure} a.png\n```"])
def test_what_cannot_be_converted_is_named(small_book, fault):
    small_book("03-three", f"# C\n\n{fault}")
    with pytest.raises(ValueError, match="03-three"):
        portable(Book(), "03-three")


@every_page
def test_a_solution_cannot_overwrite_an_answer(full, name):
    code = "\n".join(cells(full[name], "code"))
    assert code.count("your code here") == len(re.findall(r"exercises\.check_", code))
    assert not re.search(r"assert .*exercises\.check_", code)


@every_page
def test_a_students_copy_differs_only_in_its_answers(full, student, name):
    solutions = [cell for cell in cells(full[name], "markdown") if "<b>Solution" in cell]
    expected = [ANSWER if cell.source in solutions else cell.source for cell in full[name].cells]
    assert [cell.source for cell in student[name].cells if cell.source] == expected
    for part in PAGES[name].read_text(encoding="utf-8").split("{solution-start}")[1:]:
        lines = part.partition("{solution-end}")[0].splitlines()
        longest = max((line for line in lines if not line.startswith("def ")), key=len)
        assert json.dumps(longest)[1:-1] not in json.dumps(student[name])


def undefined_names(code):
    """The global names that some cell reads, although no cell up to it has bound them."""
    known, missing = {*dir(builtins), "display"}, set()
    for cell in code:
        scopes = [top := symtable.symtable(cell, "cell", "exec")]
        for scope in scopes:
            scopes += scope.get_children()
        known |= {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
        symbols = [symbol for scope in scopes for symbol in scope.get_symbols()]
        walrus = {n.target.id for n in ast.walk(ast.parse(cell)) if isinstance(n, ast.NamedExpr)}
        known |= walrus
        missing |= {s.get_name() for s in symbols if s.is_global() and s.is_referenced()} - known
    return missing


def test_undefined_names_are_found():
    assert undefined_names(["import a", "def f(x): return a + x + y", "print(f, z)"]) == {"y", "z"}


@every_page
def test_no_cell_needs_a_name_from_a_solution_or_a_removed_cell(student, name):
    assert not undefined_names(cells(student[name], "code"))


@every_page
def test_a_solution_needs_no_name_from_a_removed_cell(book, name):
    parts = [part for block in book.pages[name].blocks for part in [block, *block.children]]
    assert not undefined_names(part.cell.source for part in parts if part.kind == "cell")


@pytest.mark.parametrize("options", [[], ["--student"]])
def test_lab_writes_what_is_missing_and_keeps_edits(small_book, options):
    assert main(["lab", "--no-launch", *options]) == 0
    first, second = sorted(Path("course").iterdir())
    first.write_text("my notes")
    second.unlink()
    assert main(["lab", "--no-launch", *options]) == 0
    assert first.read_text() == "my notes"
    assert ("Two." in second.read_text()) == (not options)


def revise(old, new):
    for page in sources.chapters():
        page.write_text(page.read_text().replace(old, new))


def contents():
    return {path.name: path.read_bytes() for path in Path("course").iterdir()}


def resave(path, change):
    notebook = nbformat.read(path, 4)
    change(notebook)
    nbformat.write(notebook, path)


def test_lab_refreshes_what_was_only_run_and_never_touches_work(small_book):
    def run(notebook):
        notebook.metadata["language_info"] = {"name": "python"}
        notebook.cells.append(nbformat.v4.new_code_cell(execution_count=3))

    first, second = write_course(Path("course"))
    resave(first, run)
    resave(second, lambda notebook: notebook.cells.append(nbformat.v4.new_code_cell("x = 1")))
    before = contents()
    write_course(Path("course"))
    assert contents() == before  # nothing is written while the book stays the same

    revise("\n# ", "\n# Revised ")
    refreshed, beside = write_course(Path("course"))
    assert (refreshed, beside.name) == (first, "02-two-new.ipynb")
    assert second.read_bytes() == before[second.name]
    assert all("Revised" in path.read_text() for path in (first, beside))

    resave(beside, lambda notebook: notebook.cells[0].metadata.update(tags=["mine"]))
    before = contents()
    assert list(write_course(Path("course"))) == [first, beside]
    revise("Revised", "Third")
    _, third = write_course(Path("course"))
    assert third.name == "02-two-new-2.ipynb"
    assert all(contents()[path.name] == before[path.name] for path in (second, beside))


def test_links_lead_to_the_new_edition(small_book):
    revise("# Title", "# Title\n\nSee [the next](02-two.md).")
    first, second = write_course(Path("course"))
    resave(second, lambda notebook: notebook.metadata["fuzzyseg_edu"].pop("written"))  # as in 0.1.0
    write_course(Path("course"))
    assert "(02-two-new.ipynb)" in first.read_text()
    second.unlink()  # tidying up brings no second copy, and changes no other notebook
    before = contents()
    write_course(Path("course"))
    assert contents() == before


def test_outputs_are_cleared_only_for_a_new_edition(small_book):
    small_book("01-one", "# One\n\nSee [the next](02-two.md).", new_code_cell("1"))
    first, second = write_course(Path("course"))
    output = nbformat.v4.new_output("stream", text="an hour's run")
    resave(first, lambda notebook: notebook.cells[-1].outputs.append(output))
    second.write_text("my notes")
    write_course(Path("course"))
    assert "an hour's run" in first.read_text()


@pytest.mark.parametrize("place", ["01-one", "renamed", ".ipynb_checkpoints/01-one-checkpoint"])
@pytest.mark.parametrize("older", [False, True])
def test_students_copies_never_join_full_ones(small_book, capsys, place, older):
    full = next(iter(write_course(Path("full")))).read_text()
    left = Path(f"course/{place}.ipynb")
    left.parent.mkdir(parents=True)
    left.write_text("````{admonition} Solution" if older else full)
    assert main(["lab", "--student", "--no-launch"]) == 1
    assert f"{left} holds solutions" in capsys.readouterr().err
    assert list(Path("course").rglob("*.ipynb")) == [left]


def test_full_copies_never_join_students_ones(small_book):
    _, second = write_course(Path("course"), student=True)
    second.unlink()
    assert main(["lab", "--no-launch"]) == 0
    assert nbformat.read(second, 4).metadata["fuzzyseg_edu"]["student"]


@pytest.fixture
def launches(monkeypatch):
    """Each start of JupyterLab, as (the words after ours, folder, environment)."""
    calls = []

    def start(command, cwd, env):
        calls.append((command[4:], cwd, env))
        return SimpleNamespace(wait=lambda: 0)

    monkeypatch.setattr("subprocess.Popen", start)
    return calls


def test_lab_inside_a_handout_opens_that_work(small_book, monkeypatch, launches):
    first, _ = write_course(Path("handout"), student=True)
    monkeypatch.chdir("handout")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(["lab"]) == 0
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    assert launches[0][:2] == ([first.name], Path())
    Path("week 1").mkdir()
    monkeypatch.chdir("week 1")
    assert main(["lab", "--no-launch"]) == 0
    assert main(["lab", "..", "--student", "--no-launch"]) == 0


@pytest.mark.parametrize(
    ("words", "passed"),
    [
        ("--port 9000 here", ["--port=9000"]),
        ("--allow-root --no-browser here --student", ["--allow-root", "--no-browser"]),
        ("here --ip=127.0.0.1 --ServerApp.port 9", ["--ip=127.0.0.1", "--ServerApp.port=9"]),
    ],
)
def test_jupyterlabs_options_reach_it(small_book, monkeypatch, words, passed, request):
    pytest.importorskip("jupyterlab.labapp")
    launches = request.getfixturevalue("launches")
    monkeypatch.setenv("MPLBACKEND", "Agg")
    assert main(["lab", *words.split()]) == 0
    ((options, folder, environment),) = launches
    assert (options[:-1], folder, "MPLBACKEND" in environment) == (passed, Path("here"), False)


def test_a_misspelt_student_writes_no_solutions(small_book):
    with pytest.raises(SystemExit):
        main(["lab", "--studnet"])
    assert not Path("course").exists()


def test_a_full_disk_leaves_no_half_notebook(small_book, monkeypatch, capsys):
    def fill_up(notebook, path):
        Path(path).write_text('{"cells": [')
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(nbformat, "write", fill_up)
        assert main(["lab", "--no-launch"]) == 1
    assert not list(Path("course").iterdir())
    first, _ = write_course(Path("course"))
    first.write_text(first.read_text()[:99])  # as version 0.1.0 could leave it
    assert main(["lab", "--no-launch"]) == 0
    assert "01-one-new.ipynb, the new edition" in capsys.readouterr().out


EARLIER = "<title>paper-x</title>"


@pytest.fixture
def paper(small_book):
    def add(code):
        parameters = new_code_cell("files = []\nfull = False", metadata={"tags": ["parameters"]})
        small_book(
            "paper-x", "# X\n\n[One](01-one.md)", parameters, "## Trial", new_code_cell(code)
        )

    add("import sys\nprint(full, sys.prefix, *files, sep='\\n')")
    Path("pictures").mkdir()
    PIL.Image.new("L", (4, 4)).save("pictures/it's <b>灰.png")
    return add


def test_rerun_uses_this_interpreter_and_the_readers_pictures(paper, capsys, monkeypatch):
    Path("kernels/python3").mkdir(parents=True)
    Path("kernels/python3/kernel.json").write_text('{"argv": ["false"], "language": "python"}')
    monkeypatch.setenv("JUPYTER_PATH", str(Path.cwd()))
    Path("x.html").write_text(EARLIER)
    assert main(["rerun", "x", "pictures", "--overwrite"]) == 0
    assert "[2/2] Trial" in capsys.readouterr().out
    printed = nbformat.read("x.ipynb", 4).cells[-1].outputs[0].text.splitlines()
    assert printed == ["True", sys.prefix, str(next(Path("pictures").absolute().iterdir()))]
    html = Path("x.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;灰" in html
    assert "<b>灰" not in html
    assert "01-one" not in html


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["y"], "one of x"),
        (["x", "missing.png"], "missing.png"),
        (["x", "pictures", "broken.png"], "broken.png"),
        (["x", "done"], "holds no pictures"),
        (["x", "-o", "done", "--overwrite"], "did not write it"),
        (["x", "-o", "broken.png"], "is a file"),
    ],
)
def test_rerun_refuses_before_it_starts(paper, capsys, arguments, cause):
    Path("broken.png").write_text("no picture")
    Path("done").mkdir()
    Path("done/x.ipynb").write_text("mine")
    assert main(["rerun", *arguments]) == 1
    printed, complaint = capsys.readouterr()
    assert not printed
    assert cause in complaint
    assert Path("done/x.ipynb").read_text() == "mine"


@pytest.mark.parametrize(
    ("code", "cause"),
    [("raise KeyError(7)", '"Trial", with KeyError: 7'), ("import os; os._exit(1)", "stopped")],
)
def test_a_failed_rerun_says_why_in_one_line_and_keeps_the_last(paper, capfd, code, cause):
    paper(code)
    Path("x.html").write_text(EARLIER)
    assert main(["rerun", "x", "--overwrite"]) == 1
    (line,) = capfd.readouterr().err.splitlines()
    assert cause in line
    assert Path("x.html").read_text() == EARLIER


def test_a_real_paper_reruns_on_a_picture(tmp_path, grey):
    PIL.Image.fromarray(grey).save(tmp_path / "mine.png")
    assert main(["rerun", "n-fcm", str(tmp_path / "mine.png"), "-o", str(tmp_path / "a/b")]) == 0
    notebook = nbformat.read(tmp_path / "a/b/n-fcm.ipynb", 4)
    assert "mine" in str([cell.get("outputs") for cell in notebook.cells])
    assert "data:image/" in (tmp_path / "a/b/n-fcm.html").read_text(encoding="utf-8")


def test_a_rerun_has_figures_under_any_backend_and_replaces_only_when_asked(paper, monkeypatch):
    paper("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()")
    monkeypatch.setenv("MPLBACKEND", "Agg")
    assert [main(["rerun", "x", *flag]) for flag in ([], [], ["--overwrite"])] == [0, 1, 0]
    assert "image/png" in nbformat.read("x.ipynb", 4).cells[-1].outputs[0].data
