"""The table of runs, its summary, its plot, and exports in which text stays text."""

import re
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import stats

from ..datasets.recorded import recorded_scores
from ..inputs import one_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SCORES = ("accuracy", "IoU", "Rand", "adjusted Rand", "pair F", "boundary F")
LATEX = {char: f"\\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line break, a bracket or a star would be read as its argument
    "*": "{*}",
    "\n": " ",
}


def paired_interval(differences: Any, level: float = 0.95) -> tuple[float, float, float]:
    """The mean of some differences, one for each image, and the ends of Student's t interval."""
    d = np.asarray(differences, dtype=float)
    if len(d) < 2:
        return d[0] if len(d) else np.nan, np.nan, np.nan
    reach = stats.t.ppf((1 + level) / 2, len(d) - 1) * d.std(ddof=1) / np.sqrt(len(d))
    return d.mean(), d.mean() - reach, d.mean() + reach


def _counts(runs: pd.DataFrame) -> dict[str, str]:
    """The column c, as "3" or "2 to 5", if the runs have it."""
    if "c" not in runs:
        return {}
    return {"c": " to ".join(map(str, sorted({runs["c"].min(), runs["c"].max()})))}


class Table(pd.DataFrame):
    """A pandas DataFrame of runs, as :func:`~fuzzyseg_edu.compare` returns. Parts of it are too."""

    @property
    def _constructor(self) -> type["Table"]:
        return Table

    def summary(self, score: str = "adjusted Rand", against: str | None = None) -> "Table":
        """For each noise and method: c, the mean score, and its gain with a 95% interval.

        Seeds are averaged first, so that each image counts once. The gain over the method
        ``against``, by default the first, is paired: it uses the images on which neither failed.
        Where ``failed`` is not 0, ``mean`` covers fewer images, and cannot be compared.
        """
        one_of(score, "score", SCORES)
        titles = list(self["method"].unique())
        against = titles[0] if against is None else one_of(against, "against", titles)
        rows = []
        for noise, runs in self.groupby("noise", sort=False):
            by_image = runs.groupby(["case", "method"])[score].agg(lambda s: s.mean(skipna=False))
            means = by_image.unstack().reindex(columns=titles)
            for title, own in runs.groupby("method", sort=False):
                gains = paired_interval((means[title] - means[against]).dropna())
                row = {"noise": noise, "method": title} | _counts(own)
                row |= {"mean": means[title].mean()}
                row |= dict(zip(("gain", "low", "high"), gains, strict=True))
                row |= {"images": means[title].count(), "failed": own[score].isna().sum()}
                rows.append(row | {"seconds": own["seconds"].dropna().median()})
        return Table(rows)

    def plot_gains(self, score: str = "adjusted Rand", against: str | None = None) -> "Figure":
        """The summary's gains and intervals, with a panel for each noise."""
        import matplotlib.pyplot as plt

        from ..plots import INK, STYLE, WIDTH

        panels = list(self.summary(score, against).groupby("noise", sort=False))
        titles = list(self["method"].unique())
        with plt.rc_context(STYLE):
            size = WIDTH, 1 + 0.24 * len(titles)
            figure, (axes,) = plt.subplots(1, len(panels), figsize=size, sharey=True, squeeze=False)
            for ax, (noise, rows) in zip(axes, panels, strict=True):
                y = rows["method"].map(titles.index)
                ax.axvline(0, color="#bbbbbb")
                ax.hlines(y, rows["low"], rows["high"], INK)
                ax.plot(rows["gain"], y, "o", color=INK, ms=4.5)
                ax.set_title(f"Noise: {noise}", parse_math=False)
                ax.locator_params(axis="x", nbins=5)
            axes[0].set_yticks(range(len(titles)), titles, parse_math=False)
            axes[0].set_ylim(len(titles) - 0.5, -0.5)
            label = f"gain in {score} over {against or titles[0]}, with 95% intervals"
            figure.supxlabel(label, fontsize=9.5, parse_math=False)
        return figure

    def to_csv(self, *args: Any, **options: Any) -> Any:
        """As in pandas, but text that a spreadsheet would run as a formula gains a quote."""
        safe = self._with_text(lambda text: re.sub(r"^(?=\s*[=+\-@])", "'", text))
        return safe.to_csv(*args, **{"index": not isinstance(self.index, pd.RangeIndex)} | options)

    def to_latex(self, *args: Any, **options: Any) -> Any:
        """As in pandas, with every special character escaped. It needs LaTeX's booktabs package."""
        usual = {
            "index": not isinstance(self.index, pd.RangeIndex),
            "float_format": "%.3f",
            "na_rep": "--",
        }
        if isinstance(options.get("caption"), str):
            options["caption"] = options["caption"].translate(str.maketrans(LATEX))
        safe = self._with_text(lambda text: text.translate(str.maketrans(LATEX)))
        return safe.to_latex(*args, **usual | options | {"escape": False})

    def _repr_html_(self) -> str:
        # Or a notebook would typeset whatever lies between two dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{super()._repr_html_()}</div>'

    def _with_text(self, change: Any) -> pd.DataFrame:
        def cell(value: Any) -> Any:
            return change(value) if isinstance(value, str) else value

        return pd.DataFrame(self).map(cell).rename(index=cell, columns=cell)


def recorded_runs(*experiments: str) -> Table:
    """The book's ``"leaderboard"`` or ``"own_ablations"``, with the kind of image as its ``noise``.

    It has two scores, and each run has the median time of its method on its kind.
    """
    rows = [row for name in experiments for row in recorded_scores(name)]
    numbered = Table([row | {"case": range(len(row["accuracy"]))} for row in rows])
    scores = {"accuracy": float, "adjusted Rand": float}
    runs = numbered.explode(["case", *scores], ignore_index=True)
    return Table(runs.astype(scores).rename(columns={"kind": "noise"}))
