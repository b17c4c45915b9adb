"""Choose the figure that suits a result."""

from ..methods import feature_reduction, it2fcm, psofcm, robust
from ..result import Result
from ..selection import Choice
from .centers import runs_fcm
from .counts import choice_explorer
from .intervals import interval_player
from .iterations import Iterations
from .live.widget import LiveFigure
from .pruning import pruning_player
from .replay import Replay
from .swarm import swarm_player
from .templates import template_player

_OWN_FIGURES = {
    it2fcm: interval_player,
    psofcm: swarm_player,
    feature_reduction: pruning_player,
    robust: template_player,
}


def explore(result: Result | Choice) -> LiveFigure:
    """The live figure that shows how a result came about."""
    if isinstance(result, Choice):
        return choice_explorer(result)
    if not isinstance(result, Result):
        raise TypeError("explore takes the result of segment, cluster or choose_n_clusters.")
    if result.stop_reason == "applied":
        raise ValueError("An applied result has no run to replay: explore the one that was fitted.")
    for family, show in _OWN_FIGURES.items():
        if isinstance(result.method, family):
            return show(result)
    return LiveFigure(Iterations(result) if runs_fcm(result) else Replay(result))
