"""Foundations: plain fuzzy c-means."""
