"""Draws maps. Everything is first made into plain shapes, which an SVG or Pillow back end draws."""
