"""Checkers for the book's coding exercises. Each tries your function and names the likely slip."""

from .fcm import check_fcm
from .foundations import check_centers, check_memberships, check_purity, check_rand
from .neighbourhoods import (
    check_fuzzy_factor,
    check_outlier_factor,
    check_uncertainty,
    check_vote,
    check_window_mean,
)
from .practice import (
    check_cauchy_move,
    check_chromaticity,
    check_drawn_together,
    check_standard_error,
)
from .search import check_crowding, check_fitness, check_metropolis
from .superpixels import check_feature_weights, check_pooling, check_superpixel_means
from .uncertain import check_highest_mean, check_intuitionistic_distance, check_smoothing
from .verdict import Verdict

__all__ = [
    "Verdict",
    "check_cauchy_move",
    "check_centers",
    "check_chromaticity",
    "check_crowding",
    "check_drawn_together",
    "check_fcm",
    "check_feature_weights",
    "check_fitness",
    "check_fuzzy_factor",
    "check_highest_mean",
    "check_intuitionistic_distance",
    "check_memberships",
    "check_metropolis",
    "check_outlier_factor",
    "check_pooling",
    "check_purity",
    "check_rand",
    "check_smoothing",
    "check_standard_error",
    "check_superpixel_means",
    "check_uncertainty",
    "check_vote",
    "check_window_mean",
]
