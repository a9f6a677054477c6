"""A table companion for tabletop wargames."""

__version__ = "0.2.0"
