"""Time the library on one core, as ratios within this run. The Benchmarks page explains how."""

import argparse
import os
import platform
import warnings
from importlib.metadata import version
from pathlib import Path

from suites import calls, fast, methods, peers, threads, widgets
from suites.report import markdown, plot

SAVED = Path(__file__).parents[1] / "book" / "timings"
SUITES = {
    "targets": (peers.targets, "Run"),
    "iterations": (peers.iterations, "Image"),
    "defaults": (peers.defaults, "Image"),
    "methods": (methods.methods, "Method"),
    "scale": (methods.scale, "Method"),
    "calls": (calls.calls, "Call"),
    "fast": (fast.fast, "Part"),
    "threads": (threads.threads, "Call"),
    "startup": (calls.startup, "Command"),
    "widgets": (widgets.widgets, "Figure"),
    "moves": (widgets.moves, "Figures on the site"),
}
PACKAGES = ("numpy", "scipy", "scikit-fuzzy", "sklearn-extensions", "scikit-learn")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the library beside its peers.")
    parser.add_argument("suites", nargs="*", default=list(SUITES), help=", ".join(SUITES))
    parser.add_argument("--save", metavar="PROCESSOR", help="update the book, naming the hardware")
    args = parser.parse_args()
    if unknown := set(args.suites) - set(SUITES):
        parser.error(f"there is no suite {unknown.pop()!r}")
    os.environ["OMP_NUM_THREADS"] = "1"  # for the command line's own processes
    for name in args.suites:
        suite, corner = SUITES[name]
        with threads.on_cores({min(threads.EVERY_CORE)}), warnings.catch_warnings(action="ignore"):
            rows = dict(suite())
        print(f"{name}\n\n{(table := markdown(corner, rows))}", flush=True)
        if args.save:
            (SAVED / f"{name}.md").write_text(table, encoding="utf-8")
            (SAVED / "machine.md").write_text(_machine(args.save), encoding="utf-8")
            if name == "iterations":
                plot(rows).savefig(SAVED / "iterations.png")


def _machine(processor: str) -> str:
    versions = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    return (
        f"Measured on {processor} under {platform.system()}, "
        f"with Python {platform.python_version()}, {versions}.\n"
    )


if __name__ == "__main__":
    main()
