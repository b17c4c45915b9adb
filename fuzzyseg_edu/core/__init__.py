"""What every method shares: the equations, samples, starts, the loop, and the code for speed."""

from .fast.blocks import blocks
from .grid import Grid
from .loop import State, States, Stop, objective_settled, settled
from .method import Method
from .samples import Samples, distinct_samples, pixel_samples
from .windows import on_grid, window_mean, window_median
