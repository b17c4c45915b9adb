"""Read pictures as a viewer shows them, and save what is made of them."""

from .images import read_image
from .labels import label_suffix, read_labels, write_labels
from .masks import read_mask
from .outputs import save
