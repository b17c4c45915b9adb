"""The swarm figure and the annealing figure."""

import numpy as np
import pytest
from figures import panels, shown, work_controls
from numpy.testing import assert_allclose, assert_array_equal

import fuzzyseg_edu as fz
from fuzzyseg_edu.methods import psofcm, sapsofcm
from fuzzyseg_edu.methods.search.psofcm import fitness
from fuzzyseg_edu.widgets.annealing import Annealing
from fuzzyseg_edu.widgets.swarm import Swarm

CELL = fz.datasets.photo("cell")[::4, ::4]
NOISE = np.random.default_rng(0).random((60, 60, 3))


def chosen(figure):
    return figure.move, figure.particle


@pytest.mark.parametrize("method", [psofcm(m=1.5), sapsofcm(), sapsofcm(summed=True, stall=True)])
@pytest.mark.parametrize("image", [CELL, NOISE])
def test_the_swarm_opens_on_the_results_own_run(image, method):
    result = fz.segment(image, 3, method, rng=np.random.default_rng(4), max_iter=5)
    figure = Swarm(result)
    assert_array_equal(figure.state(5).details.particles, result.details.particles)
    assert ("summary" in shown(figure)["caption"]) == (image is NOISE)


def test_the_sliders_are_the_methods_options():
    figure = Swarm(fz.segment(CELL, 2, "psofcm", max_iter=4))
    for event in [(), ("Inertia ω", 0.3), ("Own best c₁", 1), ("Swarm's best c₂", 3)]:
        shown(figure, *event)
    result = fz.segment(CELL, 2, psofcm(inertia=0.3, pulls=(1, 3)), max_iter=4)
    assert_array_equal(figure.state(4).details.particles, result.details.particles)


@pytest.mark.parametrize("method", [psofcm(stall=True), sapsofcm(temperature=np.inf, particles=1)])
@pytest.mark.parametrize(("shape", "c"), [((20,), 2), ((20, 3), 2), ((1,), 1)])
def test_swarms_on_tables_can_be_explored(method, shape, c):
    result = fz.cluster(np.random.default_rng(0).random(shape), c, method, max_iter=9)
    assert "evaluations" in work_controls(fz.explore(result).figure)[-1]["caption"]


def test_masks_volumes_and_runs_of_no_stages(grey):
    work_controls(Swarm(fz.segment(grey, 2, "psofcm", mask=grey > grey.min(), max_iter=3)))
    work_controls(
        Swarm(fz.segment(np.stack([grey] * 5), 2, "psofcm", channel_axis=None, max_iter=3))
    )
    work_controls(Swarm(fz.segment(np.full((4, 4), 7), 1, "sapsofcm", max_iter=0)))


def test_refusals(grey):
    with pytest.raises(ValueError, match="fcm has no swarm"):
        Swarm(fz.segment(grey, 2))
    with pytest.raises(ValueError, match="A temperature"):
        Annealing(grey, temperatures=[-1])
    with pytest.raises(ValueError, match="temperatures"):
        Annealing(grey, temperatures=[])


@pytest.mark.parametrize(("image", "c"), [(CELL, 2), (CELL * 1e-30, 4), (NOISE[:20], 3)])
def test_annealing_opens_on_both_verdicts_with_an_uphill_move_chosen(image, c):
    figure = Annealing(image, c)
    moves = figure.moves()
    made = moves.accepted[moves.uphill]
    assert min(made.sum(), (~made).sum()) >= 10
    assert moves.uphill[figure.move - 1, figure.particle - 1]
    work_controls(figure)


def test_the_table_is_the_librarys_move():
    figure = Annealing(CELL, rng=3)
    settings = {"T₀ ÷ variance": 0.2, "Cooling": 0.5, "Stage": 3, "Move": 5}
    for event in [(), *settings.items()]:
        shown(figure, *event)
    method = sapsofcm(temperature=0.2 * CELL.var(), cooling=0.5)
    result = fz.segment(CELL, 2, method, rng=3, max_iter=3)
    stage, T = result.history.notes[3], 0.05 * CELL.var()
    before, after = (fitness(result.samples, Z, 2) for Z in (stage.origins, stage.proposals))
    for s, (J, J_new, draw) in enumerate(zip(before, after, stage.moves[4].draw, strict=True)):
        view = shown(figure, "Particle", s + 1)
        *numbers, verdict = (value for _, value in view["table"][1:])
        chance = np.exp(-max(J_new - J, 0) / T)
        assert_allclose(np.array(numbers, float), [J, J_new, J_new - J, T, chance, draw], rtol=1e-3)
        assert verdict == ("accepted" if draw < chance else "refused")
        assert_allclose(panels(view)[2]["data"][-1]["y"], J_new - J, rtol=1e-2, atol=1e-3)


def test_frozen_refuses_every_rise_and_hot_none(grey):
    figure = Annealing(grey, temperatures=(0, 1e6))
    shown(figure)
    assert "the rule accepts 0 of those." in shown(figure, "Presets", 0)["caption"]
    hot = shown(figure, "Presets", 1)["caption"]
    assert f"the rule accepts {hot.split()[2]} of those." in hot


def test_every_rise_is_drawn_at_its_true_value():
    figure = Annealing(CELL)
    shown(figure)
    rule = panels(shown(figure, "Stage", 30))[0]
    delta = figure.moves().delta
    rises = np.sort(delta[delta > 0])
    assert rule["specification"]["scales"][0]["domain"][0] < rises[0] < 1e-8
    assert_allclose(sorted(rule["data"][5]["x"] + rule["data"][6]["x"]), rises, rtol=1e-4)


def test_any_proposal_can_be_clicked():
    figure = Annealing(CELL)
    shown(figure)
    moves = figure.moves()
    for move, s in np.argwhere(moves.uphill)[::7]:
        shown(figure, "Choose a move", moves.delta[move, s], moves.draw[move, s])
        assert chosen(figure) == (move + 1, s + 1)
    shown(figure, "Choose a particle", *moves.proposals[move, :, 6, 0])
    assert chosen(figure) == (move + 1, 7)


def test_an_arrow_key_goes_to_the_next_mark_that_way():
    figure = Annealing(CELL)
    for panel in (0, 1):
        target = panels(shown(figure))[panel]["target"]
        view = shown(figure, target["label"], target["x"], target["y"] + 1e-3)
        assert panels(view)[panel]["target"]["y"] > target["y"]
