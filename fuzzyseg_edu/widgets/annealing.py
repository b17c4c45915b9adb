"""The annealing figure: why is this move accepted, and that one refused?"""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from ..api import segment
from ..arrays import Floats
from ..fitting import Seed
from ..inputs import Image, real_number, some_numbers
from ..methods import sapsofcm
from ..methods.search.psofcm import acceptance, fitness
from .live import GREY, INK, Axis, Chart, View, live
from .swarm import STYLES, Swarm, outcomes

STAGES = 30  # soon after these, the rises of an easy search are only rounding error


class Annealing(Swarm):
    """SAPSOFCM on one image: set the temperature and the cooling, and read any single move.

    Args:
        image: Any image. A grey one with two clusters has a landscape that can be drawn whole.
        n_clusters: The number of clusters.
        temperatures: Presets for T₀, as multiples of the image's variance. It opens on the hottest
            that soon both accepts and refuses many uphill moves.
        rng: The seed, which all the runs share.
    """

    title = "Which moves annealing accepts"

    def __init__(
        self,
        image: ArrayLike | Image,
        n_clusters: int = 2,
        temperatures: Sequence[float] = (1e-6, 0.01, 0.1, 1, 100),
        rng: Seed = 0,
    ) -> None:
        given = some_numbers(temperatures, "temperatures")
        self.presets = presets = sorted(
            {real_number(factor, "A temperature", 0) for factor in given}
        )
        super().__init__(result := segment(image, n_clusters, sapsofcm(), max_iter=STAGES, rng=rng))
        self.variance, self.cooling = result.samples.radius**2, sapsofcm.cooling
        for self.factor, self.stage in product(reversed(presets), (2, 3)):  # 1 has not cooled yet
            if min(kind.sum() for kind in outcomes(self.moves()).values()) >= 10:
                break
        self.choose_even_chance()

    def steered(self) -> sapsofcm:
        T = self.factor * self.variance
        return sapsofcm(self.method.m, temperature=T, cooling=self.cooling)

    def choose_even_chance(self) -> None:
        """Choose the uphill proposal whose chance is nearest to a half."""
        moves = self.moves()
        k = np.where(moves.uphill, abs(moves.chance - 0.5), 1).argmin()
        self.move, self.particle = (1 + int(at) for at in np.unravel_index(k, moves.draw.shape))

    def advance(self) -> None:
        super().advance()
        self.choose_even_chance()

    def offer(self, chart: Chart, marks: Floats, own: Floats, has_all_moves: bool) -> None:
        """Ring the chosen proposal's marks, and let the reader pick among (2, rows, N) others."""
        x0, y0 = own[:, 0]

        def on_screen(x: ArrayLike, y: ArrayLike) -> Floats:
            scale = np.log if chart.x.log else np.positive
            across = scale(x) / (scale(chart.x.end) - scale(chart.x.start))
            return np.stack([across, np.divide(y, chart.y.end - chart.y.start)], axis=-1)

        def pick(x: float, y: float) -> None:
            here = on_screen(x0, y0)
            offsets, aim = on_screen(*marks) - here, on_screen(x, y) - here
            distances = np.linalg.norm(offsets - aim, axis=-1)
            if np.count_nonzero(abs(aim) < 1e-9) == 1:  # an arrow key: take the next mark that way
                distances[offsets @ aim <= 0] += 2
            row, self.particle = (1 + at for at in divmod(int(distances.argmin()), len(marks.T)))
            self.move = row if has_all_moves else self.move

        chart.ring(*own)
        chart.on_pick(f"Choose a {'move' if has_all_moves else 'particle'}", x0, y0, pick)

    def draw(self) -> View:
        controls = [
            self.slider("factor", "T₀ ÷ variance", 1e-8, max(1e3, *self.presets), log=True),
            self.choice("factor", "Presets", {f"{factor:g}": factor for factor in self.presets}),
            self.slider("cooling", "Cooling", 0.01, 0.99, step=0.01),
            self.slider("stage", "Stage", 1, self.last, step=1),
            self.slider("move", "Move", 1, self.method.moves, step=1),
            self.slider("particle", "Particle", 1, self.method.particles, step=1),
        ]
        stage, s = self.state(self.stage).note, self.particle - 1
        T, (*earlier, move) = stage.temperature, stage.moves[: self.move]
        origins = self.state(self.stage - 1).details.particles.swapaxes(0, 1)
        for made in earlier:
            origins = np.where(made.accepted[:, None], made.proposals, origins)
        J, delta, chance, draw = move.before[s], move.delta[s], move.chance[s], move.draw[s]
        sign, verdict = ("<", "accepted") if move.accepted[s] else ("≥", "refused")
        rule = self.rule_chart(f"Draw {draw:.4g} {sign} chance {chance:.4g}: {verdict}", T)
        where = self.map_chart(f"Move {self.move} of every particle", origins, move)
        starts, ends = self.places(origins), self.places(move.proposals)
        (x1, y1), (x2, y2) = starts[..., s], ends[..., s]
        where.segments(x1, y1, x2, y2, "black" if self.has_landscape else INK, width=3)
        self.offer(where, ends, ends[..., s], has_all_moves=False)
        digits = int(np.clip(4 + np.log10(J / abs(delta) if J and delta else 1), 6, 16))  # to see Δ
        table = [
            [f"Stage {self.stage}, move {self.move}", f"particle {self.particle}"],
            ["J before", f"{J:.{digits}g}"],
            ["J proposed", f"{J + delta:.{digits}g}"],
            ["Change Δ", f"{delta:.4g}"],
            ["Temperature T", f"{T:.4g}"],
            ["Chance min(1, exp(−Δ/T))", f"{chance:.4g}"],
            ["Draw", f"{draw:.4g}"],
            ["Verdict", verdict],
        ]
        cut = self.cut_chart(origins[:, [s]], move.proposals[:, [s]])
        return View(controls, [[rule, where], [cut, *self.picture_row()]], self.caption(), table)

    def rule_chart(self, title: str, T: float) -> Chart:
        """Each of the stage's proposals at its Δ and its draw. Under the curve it is accepted."""
        moves, at = self.moves(), (self.move - 1, self.particle - 1)
        top = np.ceil(np.log10(np.sum(np.ptp(self.box, axis=0) ** 2) or 1))  # no J is higher
        low = np.floor(np.log10(moves.delta[moves.delta > 0].min(initial=10 ** (top - 7))))
        gap = (top - low) / 7  # a logarithmic axis has no Δ ≤ 0, so those get a column of their own
        column, rises = 10 ** (low - gap), np.logspace(low, top, 150)
        powers = 10 ** np.arange(low + np.ceil(gap / 2), top, np.ceil(1.6 * gap))
        ticks = {column: "≤ 0"} | {power: f"{power:g}" for power in powers}
        x = Axis(
            "change Δ, on a logarithmic scale",
            10 ** (low - 1.4 * gap),
            10**top,
            log=True,
            ticks=ticks,
        )
        chart = Chart(title, x, Axis("draw, and chance", -0.04, 1.04), 300, 240)
        chances = acceptance(rises, T)
        chart.area([x.start, 10 ** (low - 0.6 * gap)], 0, 1, opacity=0.2)
        chart.area(rises, 0, chances, opacity=0.2)
        first = acceptance(rises, self.factor * self.variance)
        chart.line(rises, first, GREY, width=1.5, dashed=True, name="at T₀")
        chart.line(rises, chances, name=f"exp(−Δ/T), T = {T:.4g}")
        across = np.where(moves.delta > 0, moves.delta, column)
        for name, chosen in outcomes(moves).items():
            chart.points(across[chosen], moves.draw[chosen], **STYLES[name])
        chart.segments(across[at], moves.draw[at], across[at], moves.chance[at], dashed=True)
        chart.points(across[at], moves.chance[at], size=9, name=f"Δ = {moves.delta[at]:.4g}")
        marks = np.array([across, moves.draw])
        self.offer(chart, marks, marks[:, *at, None], has_all_moves=True)
        return chart

    def cut_chart(self, origin: Floats, proposal: Floats) -> Chart:
        """The landscape along the chosen step, which can be drawn in any number of dimensions."""
        t = np.arange(-10, 31) / 20
        J = fitness(self.samples, origin + t[:, None] * (proposal - origin), self.method.m)
        x, rise = Axis("", t[0], t[-1], ticks={0: "before", 1: "proposed"}), J - J[t == 0]
        y = Axis.around("J − J before", rise, 0.1)
        chart = Chart("The landscape along this step", x, y, 300, 110)
        chart.line(t, rise)
        chart.points(0, 0)
        chart.ring(1, rise[t == 1])
        return chart


annealing_explorer = live(Annealing)
