"""Typed values from loose input, name matching, and refusals."""
