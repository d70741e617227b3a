# SPDX-License-Identifier: MIT
"""What fills a silhouette. Colours are logarithms of light, so adding one is like tinting."""

from __future__ import annotations

import numpy as np

from .dice import Dice
from .images import Image, blur, slopes, standardised
from .textures import PATTERNS, Cutter, clouds, swell

# The colours of nature vary most from blue to orange, and next from magenta to green.
ORANGE = np.array([1, 0.1, -1.2], np.float32).reshape(3, 1, 1)
GREEN = np.array([-0.45, 0.4, -0.6], np.float32).reshape(3, 1, 1)


def hue(dice: Dice, strength: float) -> Image:
    return ORANGE * dice.normal(strength) + GREEN * dice.normal(0.7 * strength)


class Palette:
    """The surfaces of one scene, which share its light and often one another's colours."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.saturation = dice.scale(0.06, 0.33)
        self.cast = hue(dice, 0.15) + 0.08 * ORANGE - 1.8
        self.used: list[Image] = []

    def surface(self, cutter: Cutter, plain: bool = False) -> Image:
        """Linear light, in the cutter's shape."""
        dice = self.dice
        colour = self._colour() + self._texture(cutter, plain) + self._shading(cutter)
        if not plain and dice.chance(0.3):
            colour += self._dapples(cutter)
        if not plain and dice.chance(0.4):
            colour += self._folds(cutter)
        if not plain and dice.chance(0.12):
            colour += self._pattern(cutter)
        return np.exp(colour)

    def _colour(self) -> Image:
        dice = self.dice
        if self.used and dice.chance(0.3):
            colour = dice.pick(self.used) + dice.normal(0.3) + hue(dice, 0.3 * self.saturation)
        else:
            vividness = 2.5 if dice.chance(0.15) else 1
            colour = self.cast + dice.normal(0.8) + hue(dice, vividness * self.saturation)
        self.used.append(colour)
        return colour

    def _texture(self, cutter: Cutter, plain: bool) -> Image:
        dice = self.dice
        smooth = plain or dice.chance(0.12)
        depth = dice.scale(0.005, 0.05) if smooth else dice.between(0.23, 0.82) ** 2
        relief = cutter.material() + dice.between(0, 0.7) * cutter.material()
        relief += dice.between(0.1, 0.75) * cutter.grit()
        relief *= np.exp(cutter.swell(0.5, 2) * dice.between(0, 0.55))
        stains = cutter.material() + 0.6 * cutter.swell(0.2, 1)
        stain = hue(dice, min(self.saturation, 0.3) * depth * dice.between(0, 1.26))
        return 0.85 * depth * (1 + hue(dice, 0.21)) * relief + stain * stains

    def _shading(self, cutter: Cutter) -> Image:
        dice = self.dice
        broad = cutter.swell(0.7, 4) * dice.between(0, 0.25)
        close = cutter.swell(0.2, 0.6) * dice.between(0, 0.35) ** 2
        return (1 + hue(dice, 0.15)) * (broad + close)

    def _pattern(self, cutter: Cutter) -> Image:
        """Its parts are as large and as clear as small things, but people skip what repeats."""
        dice = self.dice
        pattern = cutter.cut(dice.pick(PATTERNS), dice.scale(0.7, 1.6), dice.scale(1, 1.6), 0.6)
        depth = dice.between(0.2, 0.8) * np.clip(1 + 0.4 * cutter.swell(1, 3), 0, 1.5)
        return (dice.pick((-1, 1, 1)) + hue(dice, 0.15)) * (pattern * depth)

    def _folds(self, cutter: Cutter) -> Image:
        """Cloth, rock and muscle, lit from one side: creases and shadows, but all one thing."""
        dice = self.dice
        squeeze = dice.scale(1, 4)
        height = cutter.cut(swell, dice.scale(0.4, 1.6) * squeeze**0.5, squeeze)
        height += cutter.cut(clouds, dice.scale(0.7, 2)) * dice.scale(0.02, 0.4)
        if dice.chance(0.6):
            height = np.abs(height - dice.normal(0.5))
        across, down = slopes(blur(height, dice.scale(0.5, 2)))
        facing = standardised(across * dice.normal() + down * dice.normal())
        lit = np.tanh((facing + dice.between(0, 1)) * dice.scale(0.5, 3))
        depth = dice.between(0.1, 0.6) * np.clip(1 + 0.6 * cutter.swell(0.7, 2), 0, 1.6)
        return (1 + 0.06 * ORANGE + hue(dice, 0.08)) * ((lit - lit.mean()) * depth)

    def _dapples(self, cutter: Cutter) -> Image:
        """Clumps, clouds and light through leaves: bold, but too ragged for anyone to draw."""
        dice = self.dice
        squeeze = dice.scale(1, 5)
        height = cutter.cut(clouds, dice.scale(0.8, 2) * squeeze**0.5, squeeze, upright=0.6)
        height += cutter.material() * dice.between(0, 0.5) - dice.between(0, 1.3)
        cover = np.tanh(height * dice.scale(0.75, 5)) / 2
        change = dice.normal(0.68) + hue(dice, 0.5 * self.saturation)
        return (cover - cover.mean()) * (change + cutter.material() * dice.between(0, 0.3))
