# SPDX-License-Identifier: MIT
"""The random draws that scenes are made of."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from .images import Image

T = TypeVar("T")


class Dice:
    """A stream of draws, named by a few whole numbers."""

    def __init__(self, *seed: int) -> None:
        self.rng = np.random.default_rng(seed)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.rng.random()

    def scale(self, low: float, high: float) -> float:
        """Each octave is as likely as any other, which suits sizes and strengths."""
        return low * math.pow(high / low, self.rng.random())

    def whole(self, low: int, high: int) -> int:
        """Both ends are included."""
        return int(self.rng.integers(low, high + 1))

    def normal(self, sigma: float = 1) -> float:
        return sigma * self.rng.standard_normal()

    def noise(self, *shape: int) -> Image:
        return self.rng.standard_normal(shape, np.float32)

    def angle(self, upright: float = 0) -> float:
        """In radians. With a chance of `upright`, it is near the horizontal or the vertical."""
        if self.chance(upright):
            return self.whole(0, 1) * math.pi / 2 + self.normal(self.scale(0.02, 0.25))
        return self.between(0, 2 * math.pi)

    def pick(self, options: Sequence[T], weights: Sequence[float] | None = None) -> T:
        totals = np.cumsum(weights or [1] * len(options))
        return options[int(np.searchsorted(totals, self.between(0, totals[-1])))]
