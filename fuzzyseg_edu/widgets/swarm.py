"""The swarm figure: where do the particles fly, and what makes them settle?"""

from copy import deepcopy
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Booleans, Floats
from ..core import Samples, State, States, equations as eq
from ..core.starts import summary
from ..methods import psofcm, sapsofcm
from ..methods.search.psofcm import SEARCH_SAMPLES, Move, bounds, fitness
from ..result import Result
from .live import Axis, Chart, Figure, Preview, View, live

if TYPE_CHECKING:
    from matplotlib.axes import Axes

GRID = 120
STYLES: dict[str, dict[str, Any]] = {
    "downhill": {"color": "#1A80C0", "shape": "triangle-down"},
    "uphill, accepted": {"color": "#E69F00", "shape": "triangle-up"},
    "uphill, refused": {"color": "#C2378B", "shape": "square"},
}


def landscape(samples: Samples, m: float) -> tuple[Floats, Floats, Floats]:
    """A grid's values along one feature, J per sample at each pair of them, and contour levels."""
    along = np.linspace(samples.X.min(), samples.X.max(), GRID)
    J = fitness(samples, np.reshape(np.meshgrid(along, along), (2, -1, 1)), m).reshape(GRID, GRID)
    return along, J, np.unique(np.quantile(J, np.linspace(0, 1, 15) ** 2))


def draw_landscape(ax: "Axes", samples: Samples, m: float = 2.0) -> None:
    """Shade J per sample over both centres of one feature, darker where it is lower."""
    along, J, levels = landscape(samples, m)
    if len(levels) > 1:
        greys = [str(grey) for grey in np.linspace(0.62, 1, len(levels) - 1)]
        ax.contourf(along, along, J, levels, colors=greys)
        ax.contour(along, along, J, levels, colors="#888888", linewidths=0.4)
    ax.set(xlabel="one centre", ylabel="the other centre")


def outcomes(move: Move) -> dict[str, Booleans]:
    """Which proposals have each of the three outcomes."""
    kinds = move.delta <= 0, (move.delta > 0) & move.accepted, ~move.accepted
    return dict(zip(STYLES, kinds, strict=True))


class Swarm(Figure):
    """Step through a run of ``psofcm`` or ``sapsofcm``, and change its inertia and attractions.

    Every run has the result's start and random numbers. None is polished.
    """

    title = "The flight of a particle swarm"
    _run: tuple[psofcm, States, list[State]] | None = None

    def __init__(self, result: Result) -> None:
        if not isinstance(method := result.method, psofcm):
            raise ValueError(f"{method.name} has no swarm: use explore.")
        whole, self.start, self.rng = result._start
        self.samples = summary(whole, max(SEARCH_SAMPLES, 8 * len(self.start)), deepcopy(self.rng))
        self.is_summary, self.box = len(self.samples.X) < whole.n_distinct, bounds(whole)
        self.method, self.anneals = method, isinstance(method, sapsofcm)
        if isinstance(method, sapsofcm):  # a summary's variance and size would give another T
            self.method = replace(method, temperature=method.schedule(whole)[0], summed=False)
        self.inertia, (self.c1, self.c2) = method.inertia, method.pulls
        self.stage, self.last = 1, result.n_iter or 1
        self.played = "stage", sorted({round(t) for t in np.geomspace(1, self.last, 12)})
        self.has_landscape = self.start.shape == (2, 1)
        if self.has_landscape:
            _, J, levels = landscape(self.samples, method.m)
            self.greys = np.linspace(150, 255, len(levels), dtype="u1")[levels.searchsorted(J)]
        self.preview = Preview(result.data, 120) if result.labels.ndim > 1 else None
        if self.preview:
            index = whole.index[self.preview.at]
            self.X, self.is_valid = whole.X[index.ravel()], index >= 0

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_run": None}  # a generator cannot be pickled

    def steered(self) -> psofcm:
        return replace(self.method, inertia=self.inertia, pulls=(self.c1, self.c2))

    def state(self, t: int) -> State:
        """The state after stage t. Each stage is computed once, when it is first needed."""
        method = self.steered()
        if not self._run or self._run[0] != method:
            generator = method.iterate(self.samples, self.start, deepcopy(self.rng), self.box)
            self._run = method, generator, []
        _, generator, states = self._run
        states += islice(generator, max(0, t + 1 - len(states)))
        return states[t]

    def moves(self) -> Move:
        """The stage's moves, stacked along a first axis."""
        return Move(*map(np.array, zip(*self.state(self.stage).note.moves, strict=True)))

    def places(self, Z: Floats) -> Floats:
        """(2, marks, N): a particle is one mark on the landscape, or else a row of its centres."""
        rows = np.broadcast_arrays(Z.mean(axis=2), 1 + np.arange(Z.shape[1]))
        return Z.transpose(0, 2, 1) if self.has_landscape else np.array(rows)

    def map_chart(self, title: str, origins: Floats, move: Move) -> Chart:
        """One move: a line from each particle to its proposal."""
        best = self.places(self.state(self.stage).centers[:, None])
        if self.has_landscape:
            x = Axis.around("one centre", self.box, 0.5 / (GRID - 1))
            chart = Chart(title, x, replace(x, title="the other centre"), 300, 240)
            chart.image(np.dstack([self.greys[::-1]] * 3), smooth=True)
        else:
            x = Axis.around("each centre's mean value", self.box.mean(axis=1))
            chart = Chart(title, x, Axis("particle", -2, self.method.particles + 1), 300, 240)
            best[1] = -0.7  # a row of its own
        starts, ends = self.places(origins), self.places(move.proposals)
        for name, chosen in [*outcomes(move).items()][: 2 + self.anneals]:
            (x1, y1), (x2, y2) = starts[..., chosen], ends[..., chosen]
            chart.segments(x1, y1, x2, y2, STYLES[name]["color"])
            label = name if self.anneals else name.removesuffix(", accepted")
            chart.points(x2, y2, size=8, name=label, **STYLES[name])
        chart.points(best[0], best[1], "#F0E442", 11, "diamond", "black", "G")
        return chart

    def picture_row(self) -> list[Chart]:
        if not self.preview:
            return []
        V = self.state(self.stage).centers
        V = V[np.argsort(V.mean(axis=1))]  # each particle has its own order of clusters
        U = eq.memberships(eq.squared_distances(self.X, V), self.method.m)
        U = U.reshape(-1, *self.is_valid.shape) * self.is_valid
        return [self.preview.chart(), self.preview.labels(U, "Labels from G")]

    def caption(self) -> str:
        stage, moves = self.state(self.stage).note, self.moves()
        made = moves.accepted[moves.uphill]
        text = f"Stage {self.stage}: {made.size} of {moves.uphill.size} proposals go uphill"
        text += " by more than rounding error" * bool((moves.delta[~moves.uphill] > 0).any())
        if self.anneals:
            text += f". At T = {stage.temperature:.4g}, the rule accepts {made.sum()} of those"
        text += f". After {stage.evaluations:,} evaluations, the best J is {stage.best:.6g}"
        scope = f", in a summary of {len(self.samples.X):,}" if self.is_summary else ""
        return f"{text} per sample{scope}."

    def draw(self) -> View:
        controls = [
            self.slider("stage", "Stage", 1, self.last, step=1),
            self.slider("inertia", "Inertia ω", 0, max(1.2, self.inertia), step=0.05),
            self.slider("c1", "Own best c₁", 0, max(4, self.c1), step=0.1),
            self.slider("c2", "Swarm's best c₂", 0, max(4, self.c2), step=0.1),
        ]
        stage = self.state(self.stage).note
        chart = self.map_chart("The stage's last move", stage.origins, stage.moves[-1])
        return View(controls, [[chart, *self.picture_row()]], self.caption())


swarm_player = live(Swarm)
