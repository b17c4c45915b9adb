"""Your own work: ``variant``, the classic variants, and our own two methods."""
