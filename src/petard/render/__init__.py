"""Drawing maps. Each look is a list of plain shapes, which an SVG or a Pillow back end draws."""
