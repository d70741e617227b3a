# SPDX-License-Identifier: MIT
"""Textures: all that has edges but no outlines. Each has a mean of 0 and a variance of 1."""

from __future__ import annotations

import math
from collections.abc import Callable

import cv2
import numpy as np

from .dice import Dice
from .images import Image, halve, standardised

TILE = 256  # pixels a side
TILES_OF_A_KIND = 60
MOST_MARKS = 5000

ROWS, COLUMNS = np.indices((TILE, TILE), np.float32)
DOWN, ACROSS = np.fft.fftfreq(TILE, 1)[:, None], np.fft.rfftfreq(TILE, 1)  # cycles a pixel


def _filtered_noise(dice: Dice, gain: Image) -> Image:
    return standardised(np.fft.irfft2(np.fft.rfft2(dice.noise(TILE, TILE)) * gain))


def _fractal(dice: Dice, slope: float, lowest: float, stretch: float = 1) -> Image:
    """Noise whose spectrum falls as a power of the frequency, from the lowest one on."""
    return _filtered_noise(dice, ((ACROSS * stretch) ** 2 + DOWN**2 + lowest**2) ** (-slope / 2))


def swell(dice: Dice, sigma: float = 20) -> Image:
    """Smooth hills, for shading and for varying other things from place to place."""
    return _filtered_noise(dice, np.exp(-2 * (math.pi * sigma) ** 2 * (ACROSS**2 + DOWN**2)))


def _warped(dice: Dice, tile: Image, reach: float, sigma: float) -> Image:
    x, y = (place + reach * swell(dice, sigma) for place in (COLUMNS, ROWS))
    return cv2.remap(tile, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


def clouds(dice: Dice) -> Image:
    return _fractal(dice, dice.between(1.5, 2.4), dice.scale(0.008, 0.03))


def stone(dice: Dice) -> Image:
    return _fractal(dice, dice.between(0.6, 1.7), dice.scale(0.008, 0.1))


def grit(dice: Dice) -> Image:
    specks = _fractal(dice, dice.between(0, 1), 0.15, dice.scale(0.4, 2.5))
    return standardised(specks * np.exp(swell(dice, dice.scale(1, 4)) * dice.between(0, 0.6)))


def fur(dice: Dice) -> Image:
    hairs = _fractal(dice, dice.between(0.9, 1.8), dice.scale(0.02, 0.15), dice.scale(2, 10))
    return _warped(dice, hairs, dice.between(0, 10), 25)


def spots(dice: Dice) -> Image:
    bumps = _fractal(dice, dice.between(2.5, 5), dice.scale(0.04, 0.2), dice.scale(1, 3))
    height = _warped(dice, bumps, 2, 12) - dice.between(0, 1.3)
    return standardised(np.tanh(height * dice.scale(1.5, 6)))


def stripes(dice: Dice) -> Image:
    phase = COLUMNS * (2 * math.pi / TILE * int(dice.scale(14, 70)))
    phase += swell(dice, dice.scale(8, 30)) * dice.scale(0.1, 4)
    return standardised(np.tanh(dice.scale(0.7, 4) * (np.sin(phase) + dice.between(-0.8, 0.8))))


def _ground(dice: Dice) -> Image:
    """Marks are drawn at twice the size, which smooths their edges."""
    return np.full((2 * TILE, 2 * TILE), dice.whole(40, 128), np.uint8)


def _finished(ground: Image) -> Image:
    return standardised(halve(ground.astype(np.float32)))


def _place(dice: Dice) -> tuple[int, int]:
    return dice.whole(0, 2 * TILE), dice.whole(0, 2 * TILE)


def leaves(dice: Dice) -> Image:
    ground, least = _ground(dice), dice.scale(2, 9)
    slimness, scatter = dice.scale(1, 3), dice.scale(15, 180)
    for _ in range(min(int((TILE / least) ** 2 * dice.scale(0.2, 2)), MOST_MARKS)):
        radius = least * min(dice.between(1e-6, 1) ** -0.4, 3)
        axes = int(radius), int(radius / slimness) + 1
        shade = 128 + dice.normal(50)
        cv2.ellipse(ground, _place(dice), axes, dice.normal(scatter), 0, 360, shade, cv2.FILLED)
    return _finished(ground)


def grass(dice: Dice) -> Image:
    ground, typical = _ground(dice), dice.scale(10, 70)
    scatter, widest = dice.scale(0.15, 1.5), dice.whole(2, 4)
    for _ in range(min(int(TILE**2 / typical * dice.scale(0.3, 4)), MOST_MARKS)):
        (x, y), lean, length = _place(dice), dice.normal(scatter), typical * dice.between(0.3, 1.5)
        tip = int(x + length * math.sin(lean)), int(y + length * math.cos(lean))
        cv2.line(ground, (x, y), tip, 140 + dice.normal(55), dice.whole(1, widest))
    return _finished(ground)


def bricks(dice: Dice) -> Image:
    ground, height = _ground(dice), int(dice.scale(8, 32))
    width, joint = int(height * dice.scale(0.7, 3)), dice.whole(1, height // 2 - 1)
    variety, stagger = dice.between(5, 40), dice.whole(0, 1) * width // 2
    for course, y in enumerate(range(0, 2 * TILE, height)):
        for x in range(-stagger * (course % 2), 2 * TILE, width):
            corner = x + width - joint - 1, y + height - joint - 1
            cv2.rectangle(ground, (x, y), corner, 160 + dice.normal(variety), cv2.FILLED)
    return _finished(ground)


def heap(dice: Dice) -> Image:
    """Stones, fruit or stalks, all alike and lit from one side."""
    ground, typical, slimness = _ground(dice) // 2, dice.scale(9, 28), dice.scale(1, 7)
    scatter, variety, roundness = dice.scale(8, 180), dice.between(8, 45), dice.between(0, 25)
    for _ in range(int((2 * TILE / typical) ** 2 * dice.scale(0.2, 1.2))):
        (x, y), angle, shade = _place(dice), dice.normal(scatter), 100 + dice.normal(variety)
        radius = typical * dice.scale(0.6, 1.5)
        for layer in range(4):
            length, width = (radius * slimness**power - radius * layer / 8 for power in (0.5, -0.5))
            centre, axes = (x, y - int(layer * radius / 16)), (int(length), max(int(width), 1))
            cv2.ellipse(ground, centre, axes, angle, 0, 360, shade + roundness * layer, cv2.FILLED)
    return _warped(dice, _finished(ground), dice.between(0, 3), dice.scale(4, 15))


def windows(dice: Dice) -> Image:
    """Rows of windows, or slats, rails and ledges where they join up."""
    ground, storey, bay = _ground(dice), int(dice.scale(16, 60)), int(dice.scale(14, 60))
    height, width = int(storey * dice.between(0.2, 0.85)), int(bay * dice.between(0.3, 1.2))
    variety, sill = dice.between(3, 40), dice.whole(0, 255)
    for y in range(0, 2 * TILE, storey):
        for x in range(0, 2 * TILE, bay):
            cv2.rectangle(ground, (x, y), (x + width, y + height), 170 + dice.normal(variety), -1)
            cv2.line(ground, (x, y), (x + width, y), sill, 2)
    return _finished(ground)


def pelt(dice: Dice) -> Image:
    """The stripes and blotches of animals and of printed cloth."""
    frequency = np.hypot(ACROSS * dice.scale(1, 5), DOWN) * dice.scale(11, 32)
    height = _filtered_noise(dice, np.exp(-((frequency - 1) * dice.scale(1.5, 5)) ** 2))
    height = _warped(dice, height, dice.between(0, 8), 25) + dice.between(0, 0.3) * fur(dice)
    return standardised(np.tanh((height - dice.between(0, 1)) * dice.scale(2, 8)))


Kind = Callable[[Dice], Image]
MATERIALS: dict[Kind, float] = {  # and how often each is used
    stone: 0.26,
    fur: 0.17,
    spots: 0.12,
    stripes: 0.05,
    leaves: 0.22,
    grass: 0.14,
    bricks: 0.04,
}
PATTERNS: list[Kind] = [heap, heap, windows, pelt]
Stock = dict[Kind, list[Image]]


def make_stock(dice: Dice) -> Stock:
    """Tiles are slow to make, so all scenes cut theirs from one stock."""
    kinds: list[Kind] = [*MATERIALS, heap, windows, pelt, swell, clouds, grit]
    return {kind: [kind(dice) for _ in range(TILES_OF_A_KIND)] for kind in kinds}


class Cutter:
    """Cuts pieces of one shape from the stock, each at a new place and angle."""

    def __init__(self, dice: Dice, stock: Stock, shape: tuple[int, ...]) -> None:
        self.dice, self.stock, self.shape = dice, stock, shape

    def cut(self, kind: Kind, zoom: float = 1, squeeze: float = 1, upright: float = 0) -> Image:
        dice = self.dice
        angle = dice.angle(upright)
        cos, sin = math.cos(angle) / zoom, math.sin(angle) / zoom
        x, y = dice.between(0, TILE), dice.between(0, TILE)
        return cv2.warpAffine(
            dice.pick(self.stock[kind]),
            np.array([[cos, sin * squeeze, x], [-sin, cos * squeeze, y]]),
            self.shape[::-1],
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_WRAP,
        )

    def material(self) -> Image:
        dice = self.dice
        kind = dice.pick(list(MATERIALS), list(MATERIALS.values()))
        zoom = dice.scale(1.5, 3.5) if dice.chance(0.15) else dice.scale(0.55, 1.7)
        if dice.chance(0.15):  # ground and water, seen at a slant
            squeeze = dice.scale(2, 6)
            return self.cut(kind, zoom * squeeze**0.7, squeeze, upright=0.8)
        return self.cut(kind, zoom, dice.scale(1, 1.6), upright=0.4)

    def grit(self) -> Image:
        """Detail as fine as the pixels, which turning or zooming a tile would blur."""
        dice = self.dice
        tile = dice.pick(self.stock[grit])
        rows, columns = (np.arange(side) + dice.whole(0, TILE) for side in self.shape)
        return tile.take(rows, 0, mode="wrap").take(columns, 1, mode="wrap")

    def swell(self, least_zoom: float, most_zoom: float) -> Image:
        """It is smooth enough to be cut small and enlarged, which is much faster."""
        zoom = self.dice.scale(least_zoom, most_zoom)
        shrink = 2 + int(3 * zoom)
        small = Cutter(self.dice, self.stock, tuple(side // shrink + 1 for side in self.shape))
        return cv2.resize(small.cut(swell, zoom / shrink), self.shape[::-1])
