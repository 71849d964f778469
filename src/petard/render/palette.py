"""The colors and sizes of things. Sizes are in squares, so that any scale looks alike."""

from petard.scene.kinds.sheet import Look

Color = tuple[int, int, int]

INK: Color = (30, 27, 26)
DARK: Color = (13, 14, 17)
WALL = 0.27
"""How thick a wall is drawn."""

LOOKS: dict[Look, Color] = {
    "stone": (128, 130, 132),
    "brick": (143, 100, 82),
    "wood": (139, 96, 52),
    "metal": (104, 119, 134),
    "glass": (164, 208, 224),
    "cloth": (150, 66, 70),
    "bone": (214, 203, 174),
}


def shaded(color: Color, light: float) -> Color:
    red, green, blue = (min(255, round(part * light)) for part in color)
    return red, green, blue


def mixed(one: Color, other: Color, share: float) -> Color:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue
