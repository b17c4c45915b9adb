"""Code that is here only for speed. None of it changes the mathematics, so read it last.

Each module says why it exists. The book's page of benchmarks has the measured gains.
"""
