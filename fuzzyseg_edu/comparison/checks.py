"""Test a method against what it claims, and name the likely mistake."""

import textwrap
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from inspect import Parameter, signature
from typing import Any

import numpy as np

from ..api import segment
from ..arrays import Floats
from ..core import Method, equations as eq
from ..datasets import shapes
from ..fitting import resolve
from ..result import ConvergenceWarning, Result

SHORT: dict[str, Any] = {"max_iter": 8, "tol": 0}
UPDATES = ("membership update", "centre update")
STEP, FLAT = 1e-5, 1e-4  # the size of a nudge, and the steepest relative fall that passes


@dataclass(frozen=True)
class Report:
    """True if every check passed. It displays as a list.

    Attributes:
        name: The method's.
        faults: For each check that failed, what was seen and its likely cause.
        passed: The checks that passed.
        skipped: Those of properties that the method does not claim, and those of its updates if
            it has no objective to check them against.
    """

    name: str
    faults: dict[str, str]
    passed: tuple[str, ...]
    skipped: tuple[str, ...]

    def __bool__(self) -> bool:
        return not self.faults

    def __repr__(self) -> str:
        unchecked = [name for name in self.skipped if name in UPDATES]
        verdict = "it runs, but its updates were not checked" if unchecked else "no fault found"
        lines = [f"{self.name}: {verdict if self else f'{len(self.faults)} failed'}"]
        lines += [f"  FAILED {check}: {message}" for check, message in self.faults.items()]
        lists = {
            "Passed": self.passed,
            "Not claimed": [name for name in self.skipped if name not in UPDATES],
            "Not checked, since it has no objective_at": unchecked,
        }
        lines += [f"  {title}: {', '.join(checks)}" for title, checks in lists.items() if checks]
        return "\n".join(textwrap.fill(line, 88, subsequent_indent="    ") for line in lines)


def check_method(method: str | Method | Callable[[], Method]) -> Report:
    """Run a method on small grey and colour scenes, and report what it gets wrong.

    Every method is checked for its constraints, repeatability and handling of masks. If it claims
    them, it is also checked for scale invariance and descent. If it has an ``objective_at``, no
    small change of the converged memberships or centres may lower that. Without one, the report
    says that the updates were not checked.
    """
    if callable(method) and any(map(_is_required, signature(method).parameters.values())):
        raise ValueError(
            "check_method tests memberships and updates, which a function that returns labels does "
            "not show. Pass a method's name, a Method, or what methods.variant returns. To score a "
            "function, use compare."
        )
    method = resolve(method() if callable(method) else method)
    has_objective = type(method).objective_at is not Method.objective_at
    checks: dict[str, tuple[Callable[[_Trial], str | None], bool]] = {
        "constraints": (_constraints, True),
        "repeatability": (_repeatability, True),
        "masks": (_masks, True),
        "scale invariance": (_scale, method.scale_invariant),
        "descent": (_descent, method.descends),
        "membership update": (_level_in_memberships, has_objective),
        "centre update": (_level_in_centers, has_objective),
    }
    palettes = (40, 120, 210), ((40, 70, 110), (190, 90, 60), (150, 210, 170))
    trials = [
        _Trial(method, shapes(32, tones, blur=0.6, noise=7).image * 1.0) for tones in palettes
    ]
    claimed, faults = [name for name, (_, is_claimed) in checks.items() if is_claimed], {}
    for at, name in enumerate(claimed):
        try:
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                fault = next(filter(None, map(checks[name][0], trials)), None)
        except Exception as error:
            fault = f"It raises {type(error).__name__}: {error}"
            if at == 0:  # a method that does not run would fail the rest in the same way
                return Report(repr(method), {"running": fault}, (), ())
        if fault:
            faults[name] = fault
    passed = tuple(name for name in claimed if name not in faults)
    return Report(repr(method), faults, passed, tuple(n for n in checks if n not in claimed))


def _is_required(parameter: Parameter) -> bool:
    return parameter.default is Parameter.empty and parameter.kind != Parameter.VAR_KEYWORD


@dataclass
class _Trial:
    method: Method
    image: Floats

    def run(self, image: Floats | None = None, **keywords: Any) -> Result:
        return segment(self.image if image is None else image, 3, self.method, **SHORT | keywords)

    @cached_property
    def poor_start(self) -> Floats:
        return np.quantile(np.atleast_3d(self.image), [0.05, 0.7, 0.8], axis=(0, 1))

    @cached_property
    def converged(self) -> Result:
        return self.run(init=self.poor_start, max_iter=3000, tol=1e-10)

    def slope(self, dU: Floats | float, dV: Floats | float, both_ways: bool = True) -> float:
        """How steeply the objective falls along a change, or against it, relative to its size."""
        result = self.converged
        U, state = result.sample_memberships[np.argsort(result.order)], result._state
        here, *nudged = (
            result.method.objective_at(state, U + h * dU, state.centers + h * dV)
            for h in (0, STEP, -STEP * both_ways)
        )
        return (here - min(nudged)) / STEP / (abs(here) or 1)  # one-sided, so a corner passes


def _constraints(trial: _Trial) -> str | None:
    before = trial.image.copy()
    result = trial.run()
    U = result.memberships
    if not np.array_equal(before, trial.image):
        trial.image[...] = before
        return "It changes the caller's image. Avoid in-place operations such as *= on your inputs."
    if not (np.isfinite(U).all() and np.isfinite([result.objective, *result.centers.flat]).all()):
        return "It gives NaN or infinity. Look for a division by a distance that can be 0."
    if U.min() < 0 or U.max() > 1 + 1e-9:
        return f"Memberships run from {U.min():.3g} to {U.max():.3g}. Are some costs negative?"
    if trial.method.sums_to_one and not np.allclose(U.sum(axis=0), 1):
        return (
            "A pixel's memberships do not sum to one. Divide by their sum over the clusters, which "
            "is axis 0; or, if that is intended, declare sums_to_one=False."
        )
    return None


def _repeatability(trial: _Trial) -> str | None:
    if np.array_equal(trial.run().memberships, trial.run().memberships):
        return None
    return (
        "Two equal calls differ. Look for an unseeded random number, or a value kept between runs."
    )


def _masks(trial: _Trial) -> str | None:
    mask = np.ones(trial.image.shape[:2], dtype=bool)
    mask[:9, :14] = mask[20, 20] = False
    runs = [trial.run(np.where(mask.T, trial.image.T, fill).T, mask=mask) for fill in (0, 1e4)]
    if not np.array_equal(runs[0].labels >= 0, mask):
        return "Masked pixels get labels. Make the samples with Grid.of, or leave them to Method."
    if not np.allclose(runs[0].memberships, runs[1].memberships, atol=1e-9):
        return (
            "Masked pixels change the result. A filter or a range must look only inside the mask."
        )
    # A grid fills masked pixels with the first valid value, so make that one lie between classes.
    image = trial.image.copy()
    image[0, 0] = np.quantile(image, [0.05, 0.8], axis=(0, 1)).mean(axis=0)
    is_image = np.arange(4 * len(image))[:, None] < np.full(image.shape[1], len(image))
    alone = trial.run(image, init=(V := trial.run().centers))
    padded = trial.run(np.vstack([image] * 4), mask=is_image, init=V)
    if abs(padded.centers - alone.centers).max() > 0.03 * np.ptp(V, axis=0).max():
        return "Masked pixels move the centres. Multiply by the weights w in every sum over pixels."
    return None


def _scale(trial: _Trial) -> str | None:
    own = trial.run().memberships
    for factor in (2.0**-16, 2.0**8):
        if not np.allclose(trial.run(factor * trial.image).memberships, own, atol=1e-5):
            return (
                f"The memberships change when the image is multiplied by {factor:.3g}. Some "
                "constant has units: express it in terms of the data's own spread."
            )
    return None


def _descent(trial: _Trial) -> str | None:
    for init in (trial.poor_start, None):
        J = trial.run(init=init, max_iter=15).history.objective
        if (rises := np.flatnonzero(np.diff(J) > 1e-8 * abs(J[0]))).size:
            t = rises[0]
            return (
                f"The objective rises in iteration {t + 1}, from {J[t]:.8g} to {J[t + 1]:.8g}. "
                "One of the updates does not minimise it, or a term is missing from it. If that is "
                "intended, declare descends=False."
            )
    return None


def _level_in_memberships(trial: _Trial) -> str | None:
    result = trial.converged
    U = result.sample_memberships[np.argsort(result.order)]
    # Sharpening the memberships, or favouring one cluster, moves every sample the same way.
    # Crisp ones can move only inwards: towards one cluster, or towards the nearest centre's.
    nearest = eq.memberships(result.samples.distances(result._state.centers), m=1)
    for push, target in [(U, nearest), *((one, one) for one in np.eye(3)[..., None])]:
        sums_to_one = trial.method.sums_to_one
        dU = U * (push - (U * push).sum(axis=0)) if sums_to_one else U * (1 - U) * push
        if max(trial.slope(dU, 0), trial.slope(target - U, 0, both_ways=False)) > FLAT:
            advice = (
                "Check that the cost is all that multiplies u^m there, squared if need be, and "
                "that the exponent is −1/(m − 1)."
                if trial.method.m > 1
                else "At m = 1, soft memberships need an entropy term in it, Σ w u ln u."
            )
            return f"Other memberships would lower the objective. {advice}"
    return None


def _level_in_centers(trial: _Trial) -> str | None:
    V = trial.converged._state.centers
    moves = trial.converged.samples.radius * np.eye(V.size).reshape(-1, *V.shape)
    if max(trial.slope(0, dV) for dV in moves) <= FLAT:
        return None
    if trial.converged.stop_reason == "max_iter":
        return "The centres never settle. Does the update overshoot, or draw random numbers?"
    return (
        "Moving a centre would lower the objective. The weighted mean is right only for squared "
        "distances: differentiate your own cost, and check that the pulls are w·u^m."
    )
