"""Names for the array types, and for the random generator."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer]
Booleans = NDArray[np.bool_]
Rows = slice | Integers
Rng = np.random.Generator
