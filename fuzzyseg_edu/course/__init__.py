"""The book's pages as Jupyter notebooks: write them, open them, and rerun a paper's experiments."""

from .folder import is_handout, write_course
from .lab import launch
from .sources import chapters, papers
