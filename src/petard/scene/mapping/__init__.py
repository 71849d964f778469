"""Finding zones from walls, placing creatures, and naming what a map brings."""
