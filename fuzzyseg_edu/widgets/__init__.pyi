from .annealing import annealing_explorer as annealing_explorer
from .counts import choice_explorer as choice_explorer, validity_explorer as validity_explorer
from .exploring import explore as explore
from .fuzzifier import fuzzifier_explorer as fuzzifier_explorer
from .inspector import pixel_inspector as pixel_inspector
from .intervals import interval_player as interval_player
from .iterations import iteration_player as iteration_player
from .judging import score_explorer as score_explorer
from .live.site import kernel_will_listen as kernel_will_listen
from .live.widget import LiveFigure as LiveFigure
from .noise import noise_explorer as noise_explorer
from .outliers import outlier_explorer as outlier_explorer
from .peaks import peak_explorer as peak_explorer
from .playing import playground as playground
from .pruning import pruning_explorer as pruning_explorer, pruning_player as pruning_player
from .replay import variant_player as variant_player
from .swarm import draw_landscape as draw_landscape, swarm_player as swarm_player
from .sweeps import sweep_explorer as sweep_explorer
from .templates import template_player as template_player
from .uncertain import (
    footprint_explorer as footprint_explorer,
    lift_explorer as lift_explorer,
    switch_explorer as switch_explorer,
)
from .window import window_inspector as window_inspector
