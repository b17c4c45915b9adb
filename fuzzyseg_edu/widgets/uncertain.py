"""Widgets for the ideas behind uncertain memberships: the lift, the footprint and the switch."""

from collections.abc import Sequence
from functools import partial

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..core import equations as eq
from ..inputs import real_number, some_numbers
from ..methods.uncertain.ifcm import ifcm, lift
from ..methods.uncertain.it2fcm import membership_bounds, switched_means
from ..plots import HIGHLIGHT, INK, STYLE, WIDTH, color
from .frames import Recorder, Words
from .player import Player

PARTS = {
    "membership t": (INK, "-"),
    "non-membership r": ("#332288", "--"),
    "hesitation π": ("#882255", "-."),
}


def lift_explorer(alphas: Sequence[float] = (1, 0.85, 0.7, 0.5, 0.35, 0.2)) -> Player:
    """What does Yager's α do to a value's triple, and to the distance between nearby greys?"""
    alphas, t = (
        [ifcm(alpha).alpha for alpha in some_numbers(alphas, "alphas")],
        np.arange(256) / 255,
    )
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(WIDTH, 3.0))
        parts, stretch = figure.subplots(1, 2)
        for name, (shade, line) in PARTS.items():
            parts.plot([], [], line, color=shade, label=name)
        figure.legend(loc="outside lower left", ncols=3)
        parts.set(
            title="The triple", xlabel="value t", ylabel="degree", xlim=(0, 1), ylim=(0, 1.03)
        )
        stretch.axhline(1, color="#bbbbbb")
        stretch.set(title="Distance to the next grey level", xlabel="value t", xlim=(0, 1))
        stretch.set(ylabel="as a multiple of that at α = 1", ylim=(0, 3))
        recorder = Recorder(figure)

    def draw(alpha: float) -> Words:
        triples = lift(t[:, None], alpha)
        for part, (shade, line) in zip(triples.T, PARTS.values(), strict=True):
            parts.plot(t, part, line, color=shade, linewidth=1.8)
        steps = np.linalg.norm(np.diff(triples, axis=0), axis=1) * 255 / np.sqrt(2)
        stretch.plot(t[:-1] + 0.5 / 255, steps, color=HIGHLIGHT, linewidth=1.8)
        return Words(
            f"{alpha:g}",
            f"α = {alpha:g}: hesitation reaches {abs(triples[:, 2]).max():.2f}. The step from "
            f"level 10 to 11 counts {steps[10] / steps[244]:.2f} times as much as "
            "that from 244 to 245.",
        )

    frames = recorder.frames(draw, alphas)
    return Player.with_slider(frames, "α", min(1, len(frames) - 1))


def footprint_explorer(
    centers: Sequence[float] = (60, 130, 220),
    m1: Sequence[float] = (1.1, 1.5, 2, 2.5, 3),
    m2: Sequence[float] = (1.5, 2, 2.5, 3, 5, 10),
) -> Player:
    """Where do two fuzzifiers disagree? The band between their memberships, for grey centres."""
    m1, m2 = (
        [real_number(m, "A fuzzifier", 1, strict=True) for m in some_numbers(each, "A fuzzifier")]
        for each in (m1, m2)
    )
    V = np.sort(some_numbers(centers, "centers")).astype(float)[:, None]
    margin = 0.3 * np.ptp(V) or 1
    x = np.union1d(np.linspace(V.min() - margin, V.max() + margin, 500), V)
    D = eq.squared_distances(x[:, None], V)
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(WIDTH, 2.6))
        ax = figure.subplots()
        ax.set(xlabel="grey level", ylabel="membership", xlim=x[[0, -1]], ylim=(-0.02, 1.04))
        for name, line in (("with m₁", "-"), ("with m₂", "--")):
            ax.plot([], [], line, color=INK, label=name)
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
        recorder = Recorder(figure, quality=65)

    def draw(first: float, second: float) -> Words:
        lower, upper = membership_bounds(D, first, second)
        for i in range(len(V)):
            ax.fill_between(x, lower[i], upper[i], color=color(i), alpha=0.3, linewidth=0)
            for m, line in ((first, "-"), (second, "--")):
                ax.plot(x, eq.memberships(D, m)[i], line, color=color(i), linewidth=1.2)
        text = f"With m₁ = {first:g} and m₂ = {second:g}, "
        if first == second:
            return Words(f"{second:g}", text + "the footprint has no width, and this is FCM.")
        return Words(f"{second:g}", text + f"the widest interval is {(upper - lower).max():.2f}.")

    rows = {f"{a:g}": recorder.frames(partial(draw, a), m2) for a in m1}
    return Player.with_two_sliders(rows, ("m₁", "m₂"), ((len(m1) - 1) // 2, (len(m2) - 1) // 2))


def switch_explorer(x: ArrayLike, a: ArrayLike, b: ArrayLike) -> Player:
    """Which pulls, between a and b, take the mean of the values x lowest? One frame per switch."""
    values, least, most = (np.asarray(given, dtype=float) for given in (x, a, b))
    is_sound = (
        values.ndim == 1 and values.shape == least.shape == most.shape and 1 < len(values) <= 30
    )
    if not (is_sound and (np.diff(values) > 0).all() and ((0 < least) & (least <= most)).all()):
        raise ValueError("Give 2 to 30 rising values x, with pulls 0 < a ≤ b for each.")
    means = switched_means(values, most[None], least[None])[0]
    best, gap = int(means.argmin()), np.diff(values).min()
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(WIDTH, 2.8))
        pulls, curve = figure.subplots(1, 2, width_ratios=(3, 2))
        pulls.bar(values, most - least, 0.45 * gap, least, color="#dddddd", label="allowed")
        pulls.plot([], [], "o", color=INK, label="chosen")
        pulls.plot([], [], color=HIGHLIGHT, linewidth=2, label="mean")
        pulls.set(xlabel="value x", ylabel="pull", ylim=(0, 1.1 * most.max()))
        pulls.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
        curve.plot(means, "o-", color="#888888", ms=4)
        curve.set(xlabel="switch point q", ylabel="mean")
        curve.locator_params(axis="x", integer=True)
        curve.margins(0.12)
        recorder = Recorder(figure)

    def draw(q: int) -> Words:
        chosen = np.where(np.arange(len(values)) < q, most, least)
        pulls.vlines(values, 0, chosen, INK, linewidth=1.5)
        pulls.plot(values, chosen, "o", color=INK)
        pulls.axvline(means[q], color=HIGHLIGHT, linewidth=2)
        curve.plot(q, means[q], "o", ms=12, mfc="none", mec=HIGHLIGHT, mew=2)
        text = f"With q = {q} values at their upper pulls, the mean is {means[q]:.4g}. "
        if q == best:
            return Words(str(q), text + "This is the lowest: the mean lies at the switch.")
        if q < best:
            return Words(str(q), text + f"The next value, {values[q]:g}, lies below it: raise it.")
        return Words(str(q), text + f"The value {values[q - 1]:g} lies above it, and drags it up.")

    return Player.with_slider(recorder.frames(draw, range(len(means))), "q")
