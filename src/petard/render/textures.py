"""Seamless ground textures: flagstones, planks, turf, cobbles, rock and water."""

from functools import lru_cache
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from petard.render.palette import Color, Surface, shaded

SQUARES = 8
"""The side of a texture's tile, in squares."""


@lru_cache(8)
def texture(surface: Surface, square: int) -> Image.Image:
    """Return a tile of a surface, with `square` pixels per square."""
    side, rng = SQUARES * square, Random(surface)
    image = {
        "flagstones": _flagstones,
        "planks": _planks,
        "turf": _turf,
        "cobbles": _cobbles,
        "rock": _rock,
        "water": _water,
    }[surface](2 * square, rng).reduce(2)
    light = (
        1 + 0.035 * _noise(side, 3, 1) + 0.022 * _noise(side, 22, 2) + 0.018 * _noise(side, 160, 3)
    )
    return Image.fromarray((np.asarray(image) * light[..., None]).clip(0, 255).astype(np.uint8))


def _noise(side: int, across: int, seed: int) -> NDArray[np.float32]:
    """Return smooth noise that wraps at its edges, with about `across` blobs per side."""
    noise = np.random.RandomState(seed).standard_normal((across, across)).astype(np.float32)
    padded = Image.fromarray(np.pad(noise, 2, "wrap"))
    box = 2, 2, across + 2, across + 2
    return np.asarray(padded.resize((side, side), Image.Resampling.BICUBIC, box))


def _flagstones(square: int, rng: Random) -> Image.Image:
    stone: Color = (186, 177, 159)
    image = Image.new("RGB", (SQUARES * square,) * 2, shaded(stone, 0.8))
    draw, half, joint = ImageDraw.Draw(image), square // 2, max(1, square // 90)
    patterns = (
        [(0, 0, 2, 2)],
        [(0, 0, 2, 1), (0, 1, 1, 2), (1, 1, 2, 2)],
        [(0, 0, 1, 2), (1, 0, 2, 1), (1, 1, 2, 2)],
        [(0, 0, 2, 1), (0, 1, 2, 2)],
        [(0, 0, 1, 1), (0, 1, 1, 2), (1, 0, 2, 2)],
    )
    for x in range(0, image.width, square):
        for y in range(0, image.height, square):
            for x0, y0, x1, y1 in rng.choice(patterns):
                slab = (
                    x + x0 * half + joint,
                    y + y0 * half + joint,
                    x + x1 * half - joint,
                    y + y1 * half - joint,
                )
                draw.rounded_rectangle(slab, square / 22, shaded(stone, rng.uniform(0.94, 1.04)))
    return image


def _planks(square: int, rng: Random) -> Image.Image:
    wood: Color = (176, 139, 96)
    image = Image.new("RGB", (SQUARES * square,) * 2, shaded(wood, 0.68))
    draw, joint, board = ImageDraw.Draw(image), max(1, square // 70), square / 4
    for row in range(4 * SQUARES):
        top, start = row * board, rng.uniform(0, 2 * square)
        for plank in range(SQUARES // 2):
            color = shaded(wood, rng.uniform(0.88, 1.06))
            grain = [(rng.random(), rng.random(), rng.uniform(0.15, 0.85)) for _ in range(4)]
            for left in (start + 2 * square * plank - wrap for wrap in (0, image.width)):
                draw.rectangle(
                    (left + joint, top + joint, left + 2 * square, top + board - 1), color
                )
                for one, other, down in grain:
                    y = top + board * down
                    draw.line(
                        (left + 2 * square * one, y, left + 2 * square * other, y),
                        shaded(color, 0.92),
                        joint,
                    )
    return image


def _turf(square: int, rng: Random) -> Image.Image:
    side = SQUARES * square
    grass, earth = np.array((104, 124, 78)), np.array((126, 126, 86))
    dry = (0.35 + 0.22 * _noise(side // 4, 4, 4) + 0.16 * _noise(side // 4, 14, 5)).clip(0, 1)
    ground = Image.fromarray((grass + (earth - grass) * dry[..., None]).astype(np.uint8))
    image = ground.resize((side, side), Image.Resampling.BILINEAR)
    draw, blade = ImageDraw.Draw(image), square / 13
    for _ in range(SQUARES**2 * 9):
        x, y = rng.uniform(blade, side - blade), rng.uniform(2 * blade, side)
        color = shaded((98, 122, 72), rng.choice((0.8, 0.88, 1.18)))
        for lean in -0.55, 0, 0.55:
            tip = x + lean * blade, y - blade * rng.uniform(0.6, 1.3)
            draw.line((x + lean * blade / 2, y, *tip), color, max(1, square // 80))
    return image


def _cobbles(square: int, rng: Random) -> Image.Image:
    earth: Color = (139, 125, 102)
    image = Image.new("RGB", (SQUARES * square,) * 2, earth)
    draw, step = ImageDraw.Draw(image), square / 5
    for row in range(5 * SQUARES):
        for column in range(5 * SQUARES):
            if rng.random() < 0.88:
                color = shaded((148, 139, 123), rng.uniform(0.88, 1.1))
                x = (column + row % 2 / 2 + rng.uniform(0, 0.12)) * step
                y = (row + rng.uniform(0, 0.12)) * step
                for left in x, x - image.width:
                    stone = left, y, left + 0.84 * step, y + 0.84 * step
                    draw.rounded_rectangle(
                        stone, step / 3, color, shaded(earth, 0.86), max(1, square // 100)
                    )
    return image


def _rock(square: int, rng: Random) -> Image.Image:
    rock: Color = (50, 48, 50)
    side = SQUARES * square
    image = Image.new("RGB", (side, side), rock)
    draw, reach = ImageDraw.Draw(image), square / 6
    for _ in range(SQUARES**2 * 7):
        center = complex(rng.uniform(0, side), rng.uniform(0, side))
        way, color = reach * 1j ** rng.uniform(0, 4), shaded(rock, rng.choice((0.84, 1.16)))
        for wrap in (0, side, -side, side * 1j, -side * 1j):
            for aside in -0.45j, 0, 0.45j:
                a, b = (center + wrap + way * (aside + end) for end in (-1, 1))
                draw.line((a.real, a.imag, b.real, b.imag), color, max(1, square // 60))
    return image


def _water(square: int, rng: Random) -> Image.Image:
    water: Color = (66, 106, 128)
    side = SQUARES * square
    image = Image.new("RGB", (side, side), water)
    draw = ImageDraw.Draw(image)
    for _ in range(SQUARES**2 * 3):
        length = square * rng.uniform(0.2, 0.45)
        x, y = rng.uniform(0, side - length), rng.uniform(0, side - length / 2)
        color = shaded(water, rng.choice((0.86, 1.2, 1.35)))
        draw.arc((x, y, x + length, y + length / 2), 20, 160, color, max(1, square // 50))
    return image
