"""What users pass in: its checks, its units, and whether there is memory for it."""

from .arguments import (
    Span,
    center_array,
    label_array,
    optional_span,
    real_number,
    some_numbers,
    span_option,
    value_span,
    whole_number,
)
from .images import (
    ChannelAxis,
    Data,
    Georeference,
    Image,
    PixelSize,
    channels_last,
    image_data,
    table_data,
)
from .memory import Footprint, check_memory
from .scale import Scale
from .wild import without_wild_pixels

__all__ = [
    "ChannelAxis",
    "Data",
    "Footprint",
    "Georeference",
    "Image",
    "PixelSize",
    "Scale",
    "Span",
    "center_array",
    "channels_last",
    "check_memory",
    "image_data",
    "label_array",
    "optional_span",
    "real_number",
    "some_numbers",
    "span_option",
    "table_data",
    "value_span",
    "whole_number",
    "without_wild_pixels",
]
