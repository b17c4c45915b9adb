"""The book's pages as Jupyter notebooks: write them, open them, and rerun a paper's experiments."""

from .folder import is_handout, is_whole, write_course
from .lab import launch
from .sources import chapters, papers

__all__ = ["chapters", "is_handout", "is_whole", "launch", "papers", "write_course"]
