# SPDX-License-Identifier: MIT
"""Builds a scene from back to front, with the chance that a person would draw each outline."""

from __future__ import annotations

import math

import cv2
import numpy as np

from .dice import Dice
from .images import SIDE, Image, blur, borders, slopes
from .shapes import Point, Stencil, near
from .surfaces import Palette, hue
from .textures import Cutter, Stock, stone, swell

Window = tuple[slice, slice]  # rows and columns

EVERYWHERE = slice(0, SIDE), slice(0, SIDE)
MARGIN = 14  # pixels around a thing that its shadow and its blur may reach
# People draw large things and clear outlines more surely than small and faint ones.
SURE_SIZE = 70  # the square root of an area in pixels
SURE_STEP = 0.25  # in the square root of light
FAINTEST_CHANCE = 0.25
FACET_CHANCE = 0.25
USUAL_DENSITY = 0.016  # the share of pixels on outlines, at which people keep to those chances
CROWD_BOX = 61, 61  # pixels


class Stage:
    def __init__(self, dice: Dice, stock: Stock) -> None:
        self.dice, self.stock = dice, stock
        self.palette = Palette(dice)
        self.light = self.palette.surface(self._cutter(EVERYWHERE), plain=dice.chance(0.25))
        self.outlines = np.zeros((SIDE, SIDE), np.float32)
        self.owners = np.zeros((SIDE, SIDE), np.uint8)  # the thing that each pixel shows

    def _cutter(self, window: Window) -> Cutter:
        return Cutter(self.dice, self.stock, tuple(side.stop - side.start for side in window))

    def _light_in(self, window: Window) -> Image:
        return self.light[:, window[0], window[1]]

    def place_in(self, window: Window) -> Point:
        y, x = (self.dice.between(side.start, side.stop) for side in window)
        return x, y

    def add(self, stencil: Stencil, is_land: bool) -> None:
        """Puts a thing in front of all the others."""
        dice, cover = self.dice, stencil.cover()
        x, y, width, height = cv2.boundingRect((cover > 0).view(np.uint8))
        if min(width, height) < 4:
            return
        window = _widened(y, height), _widened(x, width)
        cover, cutter, behind = cover[window], self._cutter(window), self._light_in(window)
        inside, front = cover > 0.5, self.palette.surface(cutter)

        if not is_land and dice.chance(0.6):
            front *= _rounding(dice, cover)
        if dice.chance(0.3):
            behind *= _contact_shadow(dice, cover)
        if dice.chance(0.35):
            cover = _frayed(cutter, cover)
        cover = blur(cover, dice.scale(0.5, 2.5) if dice.chance(0.25) else dice.between(0.2, 0.5))
        size = 1 if is_land else min(math.sqrt(inside.sum()) / SURE_SIZE, 1)
        drawn = borders(inside) * size * _clearness(front, behind, cover)

        behind += cover * (front - behind)
        self.outlines[window] = np.maximum(self.outlines[window] * ~inside, drawn)
        self.owners[window][inside] = self.owners.max() + 1
        if dice.chance(0.3):
            self.add_facets(window, cover)
        if dice.chance(0.3):
            self._add_markings(window, cover)

    def add_facets(self, window: Window, cover: Image) -> None:
        """Patches of the same material in another shade, which only some people draw."""
        dice, stencil = self.dice, Stencil(self.dice)
        size = dice.scale(5, 30)
        for _ in range(min(1 + int(cover.size / size**2 * dice.scale(0.03, 0.5)), 40)):
            place, label = self.place_in(window), dice.whole(1, 255)
            if dice.chance(0.75):
                stencil.body(place, size * dice.scale(0.5, 1.6), label)
            else:
                stencil.limb(place, size * dice.scale(2, 7), dice.scale(1.5, 6), label)
        labels = stencil.labels()[window]
        tints = dice.noise(256) * dice.between(0.2, 0.7) - 0.1
        tints = tints + hue(dice, 0.3 * self.palette.saturation)[:, 0] * dice.noise(256)
        tints[:, 0] = 0
        self._light_in(window)[:] *= np.exp(blur(tints[:, labels], dice.scale(0.35, 1.3)) * cover)
        drawn = borders(labels) * (FACET_CHANCE * min(size / 20, 1)) * (cover > 0.5)
        self.outlines[window] = np.maximum(self.outlines[window], drawn)

    def _add_markings(self, window: Window, cover: Image) -> None:
        dice, stencil = self.dice, Stencil(self.dice)
        size = dice.scale(2, 9)
        for _ in range(int(dice.scale(1, 25))):
            if dice.chance(0.6):
                stencil.body(self.place_in(window), size * dice.scale(0.6, 1.6))
            else:
                stencil.limb(self.place_in(window), dice.scale(10, 70), dice.scale(1, 3))
        tint = dice.normal(0.7) - 0.2 + hue(dice, 0.4 * self.palette.saturation)
        marks = blur(stencil.cover()[window], dice.scale(0.35, 1.3))
        self._light_in(window)[:] *= np.exp(tint * (marks * cover))

    def add_litter(self) -> None:
        dice, stencil = self.dice, Stencil(self.dice)
        for _ in range(int(dice.scale(2, 36))):
            if dice.chance(0.6):
                stencil.body(self.place_in(EVERYWHERE), dice.scale(1.2, 6))
            else:
                stencil.limb(self.place_in(EVERYWHERE), dice.scale(8, 70), dice.scale(0.5, 2))
        shade = 0.6 * self._cutter(EVERYWHERE).cut(swell, 0.7) - 0.2
        self.light *= np.exp(blur(stencil.cover(), dice.scale(0.4, 1.2)) * shade)

    def add_shadows(self) -> None:
        """They fall on one thing, from something out of sight."""
        dice, cutter = self.dice, self._cutter(EVERYWHERE)
        height = cutter.cut(swell, dice.scale(0.5, 2), dice.scale(1, 3)) + 0.25 * cutter.cut(stone)
        shaded = (height > dice.between(0, 1.2)) & (self.owners == dice.whole(0, self.owners.max()))
        shadow = blur(shaded.astype(np.float32), dice.scale(0.6, 5))
        self.light *= 1 - dice.between(0.2, 0.8) * shadow


def _widened(start: int, length: int) -> slice:
    return slice(max(start - MARGIN, 0), min(start + length + MARGIN, SIDE))


def _rounding(dice: Dice, cover: Image) -> Image:
    """A solid thing turns from the light, or to it, near its outline."""
    depth = blur(cover, dice.scale(1.5, 8))
    across, down = slopes(depth)
    facing = across * dice.normal() + down * dice.normal()
    facing *= dice.between(0, 0.7) / (np.abs(facing).max() + 1e-6)
    return np.exp((1 - depth) * (dice.normal(0.5) - 0.3) + facing)


def _contact_shadow(dice: Dice, cover: Image) -> Image:
    shift = np.array([[1, 0, dice.normal(3)], [0, 1, dice.normal(3)]])
    moved = cv2.warpAffine(cover, shift, cover.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    return 1 - dice.between(0.2, 0.7) * blur(moved, dice.scale(1, 4))


def _frayed(cutter: Cutter, cover: Image) -> Image:
    """Fur and foliage break an outline up, yet people draw it smooth."""
    reach = cutter.dice.scale(1, 4)
    depth = blur(cover, reach)
    tufts = cutter.material() * cutter.dice.between(0.4, 1.4) * depth * (1 - depth)
    return np.clip((depth - 0.5 + tufts) * 2 * reach + 0.5, 0, 1)


def _clearness(front: Image, behind: Image, cover: Image) -> Image:
    """From the step in brightness and colour along each stretch of the outline."""
    depth = blur(cover, 2.5)
    rim = np.maximum(depth * (1 - depth), 0) + 1e-4
    step = blur((np.sqrt(front) - np.sqrt(behind)) * rim, 5) / blur(rim, 5)
    brightness = step.mean(0)
    size = np.sqrt(brightness**2 + 4 * ((step - brightness) ** 2).sum(0))
    return np.clip(size / SURE_STEP, FAINTEST_CHANCE, 1)


def _patience(outlines: Image) -> Image:
    """People draw a faint outline that is alone, and skip clear ones in a crowd."""
    nearby = cv2.blur(cv2.blur(outlines, CROWD_BOX), CROWD_BOX)
    density = 0.6 * nearby + 0.4 * outlines.mean()
    return np.minimum(1.5 / (0.5 + density / USUAL_DENSITY), 1.5)


def compose(dice: Dice, stock: Stock) -> tuple[Image, Image]:
    """A scene's linear light, and its outlines."""
    stage = Stage(dice, stock)
    if dice.chance(0.03):
        return stage.light, stage.outlines
    if dice.chance(0.3):
        stage.add_facets(EVERYWHERE, np.ones((SIDE, SIDE), np.float32))

    count, lands = int(dice.scale(4, 26)), dice.whole(0, 2)
    radii = sorted((dice.scale(16, 115) for _ in range(count)), reverse=True)
    first_in_focus = dice.whole(0, count // 2 + 1) if dice.chance(0.22) else None
    centre = stage.place_in(EVERYWHERE)
    for index, radius in enumerate(radii):
        if index == first_in_focus:
            stage.light = blur(stage.light, dice.scale(1, 4))
        stencil = Stencil(dice)
        if index < lands:
            stencil.land()
        else:
            grouped = index > lands and dice.chance(0.4)
            reach = 0.6 * radii[index - 1]
            centre = near(dice, centre, reach) if grouped else stage.place_in(EVERYWHERE)
            stencil.thing(centre, radius)
        stage.add(stencil, index < lands)

    if dice.chance(0.7):
        stage.add_litter()
    while dice.chance(0.35):
        stage.add_shadows()
    return stage.light, stage.outlines * _patience(stage.outlines)


def compose_flat(dice: Dice) -> tuple[Image, Image]:
    """The same for a diagram or a bare wall: a few flat colours, or one."""
    stencil, colours = Stencil(dice), dice.whole(2, 6)
    for _ in range(0 if dice.chance(0.4) else dice.whole(1, 10)):
        place, label = (dice.between(0, SIDE), dice.between(0, SIDE)), dice.whole(1, colours - 1)
        if dice.chance(0.75):
            stencil.body(place, dice.scale(10, 100), label)
        else:
            stencil.limb(place, dice.scale(60, 300), dice.scale(4, 20), label)
    shades = dice.rng.permutation(colours).astype(np.float32) * dice.scale(0.5, 3) / colours
    palette = np.exp(shades + hue(dice, dice.between(0, 0.4))[:, 0] * dice.noise(colours))
    return palette[:, stencil.labels()], borders(stencil.labels())
