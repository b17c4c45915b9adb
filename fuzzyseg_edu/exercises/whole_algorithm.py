"""What the checkers of whole algorithms share: a test image, and a comparison step by step."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from types import FrameType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..pictures import paint, to_rgb
from .verdict import Cases, Function, Verdict, answers, judge

PARTS = ("centres", "labels")
ITERATIONS = 5


def scene(tones: ArrayLike, noise: float) -> NDArray[np.uint8]:
    """A sky, a sun, a hill and a house, in four grey levels or colours, with Gaussian noise.

    It is small, so that an answer with loops over pixels finishes, and not square, so that rows
    and columns cannot change places unnoticed.
    """
    y, x = np.indices((36, 48))
    regions = np.zeros(y.shape, dtype=int)
    regions[np.hypot(y - 9, x - 37) < 6.5] = 1
    regions[y > 24 + 3 * np.sin(x / 8)] = 2
    regions[(abs(x - 14) < np.minimum(y - 8, 8)) & (y < 29)] = 3
    pixels = np.random.default_rng(0).normal(np.asarray(tones)[regions], noise)
    return pixels.round().clip(0, 255).astype(np.uint8)


def judge_run(
    attempt: Function, right: Function, cases: Cases, mistakes: Mapping[str, Function]
) -> Verdict:
    """Find the first step at which a run departs from the right one, and picture both runs there.

    Each function takes a case's arguments, of which the first is the image, and then a number of
    iterations. It returns the centres and the label image.
    """
    steps = {
        f"{case} after {t} iteration{'s' * (t != 1)}": (*arguments, t)
        for case, arguments in cases.items()
        for t in range(ITERATIONS + 1)
    }
    verdict = judge(attempt, right, steps, mistakes, PARTS)
    if _runs_a_library_method(attempt, (*next(iter(cases.values())), 1)):
        return Verdict(False, "That runs the library's own method. Write the loop yourself.")

    arguments = steps[verdict.case]
    image, (centers, ours) = np.atleast_3d(arguments[0]), right(*arguments)
    own = answers(attempt, [arguments], PARTS)
    if not own or own[0]["labels"].size != ours.size:
        return verdict
    labels = own[0]["labels"].reshape(ours.shape)
    yours = np.where(np.isin(labels, range(len(centers))), labels, -1).astype(int)  # −1 is white
    pictures = {"Image": to_rgb(image), "Your labels": paint(yours), "Our labels": paint(ours)}
    return replace(verdict, pictures=pictures)


def _runs_a_library_method(attempt: Function, arguments: tuple[Any, ...]) -> bool:
    """Whatever the call is named, a method of the library runs in a generator named ``iterate``."""
    modules = set()

    def watch(frame: FrameType, event: str, value: Any) -> None:
        if frame.f_code.co_name == "iterate":
            modules.add(frame.f_globals.get("__name__", ""))

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        answers(attempt, [arguments], PARTS)
    finally:
        sys.setprofile(previous)
    return any(module.startswith("fuzzyseg_edu.methods.") for module in modules)
