"""Widgets that replay recorded frames, so that they work with or without a kernel."""

from ..methods import dflicm, dsfcm_n, feature_reduction, flicm, it2fcm, psofcm, robust
from ..result import Result
from ..selection import Choice
from .counts import choice_explorer, validity_explorer
from .fuzzifier import fuzzifier_explorer
from .inspector import pixel_inspector
from .intervals import interval_player
from .iterations import follows_centers, iteration_player
from .judging import score_explorer
from .outliers import outlier_explorer, outlier_map_explorer
from .peaks import peak_explorer
from .player import Player, kernel_will_listen
from .playground import playground
from .pruning import pruning_explorer, pruning_player
from .rankings import ranking_explorer
from .replay import template_player, variant_player
from .swarm import annealing_explorer, draw_landscape, swarm_player
from .sweeps import sweep_explorer
from .uncertain import footprint_explorer, lift_explorer, switch_explorer
from .votes import vote_player
from .window import window_inspector

__all__ = [
    "Player",
    "annealing_explorer",
    "choice_explorer",
    "draw_landscape",
    "explore",
    "footprint_explorer",
    "fuzzifier_explorer",
    "interval_player",
    "iteration_player",
    "kernel_will_listen",
    "lift_explorer",
    "outlier_explorer",
    "outlier_map_explorer",
    "peak_explorer",
    "pixel_inspector",
    "playground",
    "pruning_explorer",
    "pruning_player",
    "ranking_explorer",
    "score_explorer",
    "swarm_player",
    "sweep_explorer",
    "switch_explorer",
    "template_player",
    "validity_explorer",
    "variant_player",
    "vote_player",
    "window_inspector",
]


_OWN_PLAYERS = {
    (flicm, dflicm, dsfcm_n): vote_player,
    (it2fcm,): interval_player,
    (psofcm,): swarm_player,
    (feature_reduction,): pruning_player,
    (robust,): template_player,
}


def explore(result: Result | Choice) -> Player:
    """The widget that shows how a result came about."""
    if isinstance(result, Choice):
        return choice_explorer(result)
    if not isinstance(result, Result):
        raise TypeError("explore takes the result of segment, cluster or choose_n_clusters.")
    if result.stop_reason == "applied":
        raise ValueError("An applied result has no run to replay: explore the one that was fitted.")
    for family, player in _OWN_PLAYERS.items():
        if isinstance(result.method, family):
            return player(result)
    return iteration_player(result) if follows_centers(result) else variant_player(result)
