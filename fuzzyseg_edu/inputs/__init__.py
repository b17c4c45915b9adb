"""What users pass in: its checks, its units, and whether there is memory for it."""

from .arguments import (
    Span,
    center_array,
    label_array,
    one_of,
    real_number,
    some_numbers,
    some_of,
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
from .options import (
    AUTO,
    Auto,
    Count,
    Flag,
    Fuzzifier,
    Label,
    NonNegative,
    Pair,
    Positive,
    Spacing,
    ValueRange,
    Whole,
    Window,
    at_most,
)
from .scale import Scale
from .wild import without_wild_pixels
