"""Names for the array types, and for the random generator."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]  # of any numeric type
Floats = NDArray[np.float64]
Integers = NDArray[np.integer]
Booleans = NDArray[np.bool_]
Rows = slice | Integers
Rng = np.random.Generator
