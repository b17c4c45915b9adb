"""Uncertain memberships: intuitionistic and interval type-2 methods."""
