# SPDX-License-Identifier: MIT
"""Turns a scene's light into a photograph, and a photograph into ever new views of it."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from .dice import Dice
from .images import SIDE, Image, blur, halve, to_bytes
from .stage import compose, compose_flat
from .textures import Stock

OUTLINE_SIGMA = 1.1  # pixels; how closely the net is asked to place an outline
OUTLINE_PEAK = 2.9  # brings the middle of a sure outline back to 1 after that blur
STILL_FRAMES = 8
BAR_CHANCE = 0.5  # on either side of the border of a bar


class Photograph(NamedTuple):
    pixels: Image  # bytes: rows, columns, RGB
    outlines: Image  # 255 for certain


class View(NamedTuple):
    frames: Image  # bytes: frames, rows, columns, and RGB or grey; the last frame is the one judged
    outlines: Image  # chances, for each 2x2 pixels


class Noise(NamedTuple):
    sheet: Image  # to cut it from
    sigma: float


def _shaken(dice: Dice, light: Image) -> Image:
    reach, angle = dice.scale(1, 5), dice.angle()
    path = np.zeros((11, 11), np.float32)
    for along in np.linspace(-reach, reach, 32):
        path[round(5 + along * math.sin(angle)), round(5 + along * math.cos(angle))] += 1 / 32
    return np.stack([cv2.filter2D(plane, -1, path) for plane in light])


def _graded(dice: Dice, levels: Image) -> Image:
    """More contrast, which flattens the shadows and the highlights."""
    mean = float(levels.mean())
    gain = min(max(dice.between(35, 75) / (float(levels.std()) + 1), 1), 2.5)
    return 130 + 122 * np.tanh(((levels - mean) * gain + mean - 130) / 122)


def photograph(dice: Dice, stock: Stock) -> Photograph:
    """A new scene, through a lens, a tone curve, sharpening and a codec."""
    flat = dice.chance(0.05)
    light, outlines = compose_flat(dice) if flat else compose(dice, stock)
    if dice.chance(0.04):
        light = _shaken(dice, light)
    light = light * (dice.scale(0.11, 0.36) / float(light.mean()))
    levels = 255 * np.minimum(1.1 * light / (1 + 0.3 * light), 1) ** dice.between(0.45, 0.75)
    if dice.chance(0.7):
        levels = _graded(dice, levels)
    levels = blur(levels, dice.scale(0.7, 2) if dice.chance(0.13) else dice.between(0.25, 0.55))
    if dice.chance(0.65):
        levels += dice.between(0, 1.3) * (levels - blur(levels, dice.between(0.7, 1.3)))
    if not flat or dice.chance(0.5):
        levels += dice.noise(SIDE, SIDE) * dice.scale(0.3, 3)
    pixels = cv2.merge(list(to_bytes(levels[::-1])))
    if dice.chance(0.9):
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(100 - dice.scale(3, 45))]
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], cv2.IMREAD_COLOR)
    drawn = to_bytes(blur(outlines, OUTLINE_SIGMA) * (255 * OUTLINE_PEAK))
    return Photograph(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB), drawn)


def _add_bars(views: list[View], shift: tuple[int, int], turns: int, depth: int) -> None:
    """Black bars on two sides, `depth` pairs of pixels deep. Their borders are outlines."""
    for view, moved in zip(views, (0, shift[1 - turns])):
        frames, outlines = view.frames.swapaxes(1, 1 + turns), view.outlines.swapaxes(0, turns)
        first, end = depth - moved, len(outlines) - depth - moved
        frames[:, : 2 * first] = frames[:, 2 * end :] = 0
        outlines[:first] = outlines[end:] = 0
        outlines[[first - 1, first, end - 1, end]] = BAR_CHANCE


class Viewer:
    """Crops, turns and spoils photographs, so that the net never sees the same input twice."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        # Drawing noise afresh for each view would take as long as learning from it.
        white = dice.noise(4 * SIDE, 4 * SIDE, 3)
        grainy = [cv2.GaussianBlur(white, (0, 0), sigma) for sigma in (0.5, 0.65, 0.9)]
        self.white, self.grainy = white, [noise / (2 * noise.std()) for noise in grainy]

    def pair(self, photo: Photograph, size: tuple[int, int], shift: tuple[int, int]) -> list[View]:
        """Two views of an even width and height. The second lies `shift` pairs of pixels further
        across and down, and has other noise of the same kind."""
        dice, (width, height) = self.dice, size
        pixels, outlines = photo
        if dice.chance(0.5):
            pixels, outlines = cv2.transpose(pixels), cv2.transpose(outlines)
        if dice.chance(0.75):
            axes = dice.whole(-1, 1)
            pixels, outlines = cv2.flip(pixels, axes), cv2.flip(outlines, axes)
        levels = self._expose(pixels)
        noise = self._noise(levels, is_empty=not outlines.any())
        # Any offset, so that an outline meets the grid of cells in every way.
        left, top = (dice.whole(0, SIDE - side - 2 * step) for side, step in zip(size, shift))
        views = []
        for x, y in (left, top), (left + 2 * shift[0], top + 2 * shift[1]):
            window = np.s_[y : y + height, x : x + width]
            frames = self._film(self._edged(levels[window].copy()), noise)
            views.append(View(frames, halve(outlines[window]) * np.float32(1 / 255)))
        if dice.chance(0.04):
            _add_bars(views, shift, dice.whole(0, 1), dice.whole(2 + max(shift), 24))
        return views

    def _expose(self, pixels: Image) -> Image:
        dice = self.dice
        if dice.chance(0.25):
            pixels = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)[..., None]
        levels = pixels.astype(np.float32)
        return levels * dice.between(0.15, 1) + dice.between(0, 40) if dice.chance(0.2) else levels

    def _edged(self, levels: Image) -> Image:
        """Scanners, sensors and the remains of bars spoil the outermost few rows or columns."""
        dice = self.dice
        for turns in range(4 if dice.chance(0.3) else 0):
            if dice.chance(0.4):
                rim = np.rot90(levels, turns)[: int(dice.scale(1, 7))]
                rim += dice.between(0.4, 1) * (dice.pick((10, 10, 10, 230)) - rim)
        return levels

    def _noise(self, levels: Image, is_empty: bool) -> Noise | None:
        dice = self.dice
        if dice.chance(0.25 if is_empty else 0.65):
            return None
        sigma = dice.between(1, 40)
        if dice.chance(0.3 if is_empty else 0.8):
            sigma *= min(float(levels[::4, ::4].std()) / 40 + 0.1, 1)
        elif dice.chance(0.5):
            sigma = dice.between(30, 90)
        return Noise(dice.pick(self.grainy) if dice.chance(0.3) else self.white, sigma)

    def _film(self, levels: Image, noise: Noise | None) -> Image:
        if noise is None:
            return to_bytes(levels)[None]
        dice, (height, width, channels) = self.dice, levels.shape
        frames = []
        for shown in self._history(levels) if dice.chance(0.15) else [levels]:
            x, y = (dice.whole(0, len(noise.sheet) - side) for side in (width, height))
            piece = noise.sheet[y : y + height, x : x + width, :channels]
            frames.append(to_bytes(shown + noise.sigma * piece))
        return np.stack(frames)

    def _history(self, levels: Image) -> list[Image]:
        """A fixed camera, with part of the picture just uncovered. That part has more noise left
        than the rest, and the net must not draw its border."""
        dice, before = self.dice, levels.copy()
        for _ in range(dice.whole(0, 3)):
            x, y = dice.whole(0, SIDE), dice.whole(0, SIDE)
            hidden = before[y : y + dice.whole(16, SIDE // 2), x : x + dice.whole(16, SIDE // 2)]
            hidden[:] = (hidden + 128) % 256
        return [before] * STILL_FRAMES + [levels]
