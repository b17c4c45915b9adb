"""The ``fuzzyseg`` command. Each subcommand loads what it needs only when it runs."""

import argparse
import re
import sys
from collections.abc import Sequence
from inspect import getdoc
from pathlib import Path
from typing import Any

from .. import __version__
from ..features.colors import COLOR_SPACES
from ..fitting import NAMED_STARTS
from ..methods import METHODS
from ..option_text import as_text, defaults
from .console import EXPECTED, complain, tolerant_console


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    with tolerant_console():
        words, for_jupyter = list(sys.argv[1:] if argv is None else argv), list[str]()
        if words[:1] == ["lab"]:
            from ..course.lab import split_options

            words, for_jupyter = split_options(words)
        args = _parser().parse_args(words, argparse.Namespace(for_jupyter=for_jupyter))
        try:
            return args.run(args)
        except EXPECTED as error:
            complain(error)
            return 1
        except KeyboardInterrupt:
            return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fuzzyseg", description="Learn, teach and check fuzzy c-means image segmentation."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    lab = commands.add_parser(
        "lab",
        help="open the course in JupyterLab",
        epilog="JupyterLab's options, such as --port 9000 or --allow-root, are passed on to it.",
    )
    lab.add_argument(
        "folder",
        nargs="?",
        type=Path,
        help="for the notebooks (default: course, or the students' folder that you are in)",
    )
    lab.add_argument("--no-launch", action="store_true", help="only write the notebooks")
    lab.add_argument("--student", action="store_true", help="write copies without solutions")
    lab.set_defaults(run=_lab)

    rerun = commands.add_parser("rerun", help="rerun a paper's experiments, and save the page")
    add = rerun.add_argument
    add("paper", metavar="PAPER", help="n-fcm, dflicm, ait2ifcm, sapsofcm or isa-amfr")
    add("images", nargs="*", type=Path, metavar="IMAGE", help="a picture, or a folder of them")
    add("-o", "--output", type=Path, default=".", help="a folder (default: this one)")
    add("--overwrite", action="store_true", help="replace existing outputs")
    rerun.set_defaults(run=_rerun)

    seg = commands.add_parser("segment", help="segment pictures, and save labels and overlays")
    add = seg.add_argument
    add("images", nargs="+", type=Path, metavar="IMAGE", help="a picture, or a folder of them")
    add("-c", "--clusters", type=_count, required=True, help="the number of clusters, or auto")
    add("-m", "--method", choices=METHODS, default="fcm", metavar="NAME", help="(default: fcm)")
    add(
        "--set",
        action="append",
        default=[],
        metavar="OPTION=VALUE",
        help="one of the method's options, which `fuzzyseg methods` lists; may be repeated",
    )
    add("--fuzzifier", type=float, help="short for --set m=VALUE")
    add(
        "--color-space",
        type=str.lower,
        choices=(*COLOR_SPACES, "gray"),
        default="rgb",
        help="(default: rgb)",
    )
    add("--mask", type=Path, help="a picture that is black where pixels are to be left out")
    add("--level", type=int, default=0, help="of a pyramid TIFF (default: 0, the full size)")
    add("--init", choices=NAMED_STARTS, help="the start (default: the method's own)")
    add("--max-iter", type=int, help="the most iterations (default: the method's own)")
    add("--tol", type=float, help="the change at which to stop (default: the method's own)")
    add("--seed", type=int, default=0, help="for the starts (default: 0)")
    add("-o", "--output", type=Path, default=".", help="a folder (default: this one)")
    add("--memberships", action="store_true", help="also save each cluster's membership map")
    add("--cutouts", action="store_true", help="also save a soft cut-out of each cluster")
    add("--overwrite", action="store_true", help="replace existing outputs")
    seg.set_defaults(run=_segment)

    versus = commands.add_parser("compare", help="score methods on pictures that have masks")
    add = versus.add_argument
    add("images", type=Path, help="a folder of pictures, or one that holds images/ and masks/")
    add("masks", type=Path, nargs="?", help="a folder of masks with the pictures' stems")
    add("-m", "--methods", nargs="+", required=True, help="such as fcm fcm_s1:alpha=1 kmeans")
    add("-c", "--clusters", type=int, help="(default: each mask's number of classes)")
    values: dict[str, Any] = {"type": _mask_value, "nargs": "+", "default": [], "metavar": "VALUE"}
    add("--ignore", **values, help="mask values, as 255 or '#9b9b9b', that are not scored")
    add("--outside", **values, help="mask values that are neither clustered nor scored")
    add("--foreground", action="store_true", help="score every mask value but 0 as one class")
    add("--noise", nargs="+", help="such as none gaussian:10 salt_and_pepper:0.05 mixed:0.05")
    add("--seeds", type=int, default=1, help="how many (default: 1)")
    add("--budget", type=int, help="the most evaluations of an objective in one run")
    add("--score", default="adjusted Rand", help="for the summary (default: adjusted Rand)")
    add("-j", "--jobs", type=int, help="how many processes (default: 1)")
    add("--no-cache", action="store_true", help="neither reuse nor keep finished runs")
    add("-o", "--output", type=Path, help="a folder for the tables and the plot")
    add("--overwrite", action="store_true", help="replace existing outputs")
    versus.set_defaults(run=_compare)

    commands.add_parser("methods", help="list the methods").set_defaults(run=_methods)

    fetch = commands.add_parser("fetch", help="download a public data set")
    fetch.add_argument("dataset", help="bsds500 or ucmerced")
    fetch.set_defaults(run=_fetch)
    return parser


def _count(text: str) -> int | None:
    try:
        return None if text == "auto" else int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"give a whole number or auto, not {text!r}") from None


def _mask_value(text: str) -> int | str:
    return int(text) if text.removeprefix("-").isdecimal() else text


def _lab(args: argparse.Namespace) -> int:
    from ..course import is_handout, launch, write_course

    around = [Path(), *(path for path in Path.cwd().parents if path != Path.home())]
    folder = args.folder or next(filter(is_handout, around), Path("course"))
    notebooks = write_course(folder, student=args.student)
    print(*notebooks.values(), sep="\n")
    return 0 if args.no_launch else launch(next(iter(notebooks)), args.for_jupyter)


def _rerun(args: argparse.Namespace) -> int:
    from ..course.rerun import rerun

    saved = rerun(args.paper, args.images, args.output, overwrite=args.overwrite)
    print(f"Wrote {', '.join(map(str, saved))}")
    return 0


def _segment(args: argparse.Namespace) -> int:
    from .segment import run

    return run(args)


def _compare(args: argparse.Namespace) -> int:
    from .compare import run

    return run(args)


def _methods(args: argparse.Namespace) -> int:
    for name, make in METHODS.items():
        summary = re.sub(r":\w+:`(\w+)`", r"\1", str(getdoc(make)).partition("\n")[0])
        summary = summary.partition(" Arguments as for")[0]
        options = [f"{key}={as_text(v).replace(' ', '')}" for key, v in defaults(name).items()]
        print(f"{name:18} {summary} Options: {' '.join(options)}")
    return 0


def _fetch(args: argparse.Namespace) -> int:
    from ..datasets import DOWNLOADS, fetch, names

    folder = fetch(args.dataset)
    print(f"{len(names(args.dataset))} images are in {folder}\n{DOWNLOADS[args.dataset].terms}")
    return 0
