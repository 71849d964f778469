"""Foundry VTT's scene JSON, from 0.7 to v14: walls in pixels on a padded canvas."""

from petard.formats.foundry.reading import read
from petard.formats.foundry.writing import write

__all__ = ["read", "write"]
