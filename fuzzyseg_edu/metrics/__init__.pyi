from .agreement import (
    accuracy as accuracy,
    adjusted_rand_index as adjusted_rand_index,
    contingency as contingency,
    iou as iou,
    match_clusters as match_clusters,
    pair_counts as pair_counts,
    pair_f_score as pair_f_score,
    rand_index as rand_index,
)
from .boundaries import boundary_f_score as boundary_f_score
from .report import scores as scores
from .thin import thin_accuracy as thin_accuracy, thin_pixels as thin_pixels
from .validity import (
    crowding as crowding,
    fukuyama_sugeno as fukuyama_sugeno,
    partition_coefficient as partition_coefficient,
    partition_entropy as partition_entropy,
    pbm as pbm,
    preferred as preferred,
    scattering as scattering,
    validity_indices as validity_indices,
    wsj as wsj,
    wsj_terms as wsj_terms,
    xie_beni as xie_beni,
)
