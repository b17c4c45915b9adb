"""``fuzzyseg compare``."""

import re
from argparse import Namespace
from pathlib import Path

from ..comparison.baselines import BASELINES
from ..comparison.cases import load_cases
from ..comparison.runner import Contender, compare
from ..comparison.table import SCORES
from ..inputs import one_of
from ..io.files import check_replaceable, writing
from ..methods import METHODS
from ..option_text import method_from_text
from .console import complain

FILES = ("runs.csv", "summary.csv", "summary.tex", "gains.png")
HEADINGS = re.compile(rb"method,case,noise,seed,c,|noise(,| & )method\1(c\1)?mean\1gain")


def run(args: Namespace) -> int:
    """Compare, print the summary, and save it. The status is 1 if any run failed."""
    methods = {text: _contender(text) for text in args.methods}
    score = one_of(args.score, "score", SCORES)
    paths = [args.output / name for name in FILES] if args.output else []
    for path in paths:
        check_replaceable(path, args.overwrite, _is_ours)
    reading = {key: getattr(args, key) for key in ("ignore", "outside", "foreground")}
    cases = load_cases(args.images, args.masks, n_clusters=args.clusters, **reading)
    options = {"budget": args.budget, "n_jobs": args.jobs, "cache": not args.no_cache}
    table = compare(methods, cases, range(args.seeds), args.noise, **options)
    summary = table.summary(score)
    print(f"Mean {score}, and its gain over {args.methods[0]} with a 95% interval:")
    print(summary.to_string(index=False, float_format="%.3f", na_rep="-"))

    savers = (
        lambda file: table.to_csv(file, encoding="utf-8-sig"),  # or Excel garbles other scripts
        lambda file: summary.to_csv(file, encoding="utf-8-sig"),
        lambda file: summary.to_latex(file, encoding="utf-8"),
        lambda file: table.plot_gains(score).savefig(file, dpi=200),
    )
    for path, save in zip(paths, savers, strict=False):
        path.parent.mkdir(parents=True, exist_ok=True)
        with writing(path, args.overwrite) as temporary:
            save(temporary)
        print(f"Wrote {path}")
    if args.ignore and (count := (table["unscored_clusters"] > 0).sum()):
        complain(
            f"In {count} of {len(table)} runs a cluster lies wholly in ignored pixels, so a class "
            "has none. To leave those pixels out, give --outside in place of --ignore."
        )
    failures = table[table["error"] != ""].drop_duplicates(["method", "error"])
    for row in failures.itertuples():
        complain(f"{row.method} failed on {row.case}: {row.error}")
    return int(not failures.empty)


def _is_ours(path: Path) -> bool:
    """The tables are known by their first columns, and the plot by the runs that lie beside it."""
    table = path.with_name(FILES[0]) if path.suffix == ".png" else path
    return table.is_file() and bool(HEADINGS.search(table.read_bytes()[:200]))


def _contender(text: str) -> Contender:
    name, *options = text.split(":")
    if text in BASELINES:
        return BASELINES[text]
    if name not in METHODS:
        known = ", ".join(BASELINES)
        raise ValueError(f"Unknown method {text!r}: use {known}, or see `fuzzyseg methods`.")
    return method_from_text(name, dict(option.partition("=")[::2] for option in options))
