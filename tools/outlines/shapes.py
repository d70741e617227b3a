# SPDX-License-Identifier: MIT
"""The silhouettes of things."""

from __future__ import annotations

import math

import cv2
import numpy as np

from .dice import Dice
from .images import SIDE, Image, blur, halve

Point = tuple[float, float]

FRACTION_BITS = 4  # of the coordinates that OpenCV is given


class Stencil:
    """Shapes on a scene's area. They are drawn at twice its size, which smooths their edges."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.large = np.zeros((2 * SIDE, 2 * SIDE), np.uint8)

    def cover(self) -> Image:
        """The share of each pixel that the shapes cover."""
        return halve(self.large) * np.float32(1 / 255)

    def labels(self) -> Image:
        return self.large[::2, ::2]

    def _polygon(self, corners: Image, angle: float, centre: Point, label: int) -> None:
        cos, sin = math.cos(angle), math.sin(angle)
        placed = (corners @ np.array([[cos, sin], [-sin, cos]]) + centre) * (2 << FRACTION_BITS)
        cv2.fillPoly(self.large, [placed.astype(np.int32)], label, shift=FRACTION_BITS)

    def body(self, centre: Point, radius: float, label: int = 255) -> None:
        """A box, a polygon or a rounded lump."""
        dice = self.dice
        if dice.chance(0.2):
            box = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]]) * [1, dice.scale(0.15, 1)]
            self._polygon(radius * (box + 0.05 * dice.noise(4, 2)), dice.angle(0.6), centre, label)
            return
        count = dice.whole(3, 8) if dice.chance(0.2) else 90
        around, waves = np.arange(count) * 2 * math.pi / count, np.arange(2, 14)[:, None]
        heights = dice.noise(len(waves), 1) * waves ** -dice.between(1, 1.8)
        ripples = heights * np.cos(waves * around + dice.rng.uniform(0, 2 * math.pi, waves.shape))
        reach = radius * np.exp(ripples.sum(0) * dice.between(0.05, 0.55))
        corners = np.c_[reach * np.cos(around), reach * np.sin(around) * dice.scale(0.35, 1)]
        self._polygon(corners, dice.angle(), centre, label)

    def limb(self, start: Point, length: float, width: float, label: int = 255) -> None:
        """A leg, a branch or a pole: it bends and tapers."""
        dice, joints = self.dice, 6
        (x, y), angle, bend = start, dice.angle(), dice.between(0, 0.3)
        for _ in range(joints):
            before = int(2 * x), int(2 * y)
            x, y = x + length / joints * math.cos(angle), y + length / joints * math.sin(angle)
            cv2.line(self.large, before, (int(2 * x), int(2 * y)), label, max(int(2 * width), 1))
            angle += dice.normal(bend)
            width *= dice.between(0.8, 1.05)

    def land(self) -> None:
        """All that lies on one side of a skyline or a shore."""
        dice, steps = self.dice, 200
        walk = np.cumsum(dice.noise(steps))[None]
        heights = blur(walk - walk[0, steps // 2], dice.scale(0.5, 6))[0] * dice.scale(0.1, 3.5)
        skyline = np.c_[np.linspace(-SIDE, SIDE, steps), heights]
        corners = 1.2 * np.vstack([skyline, [[SIDE, 2 * SIDE], [-SIDE, 2 * SIDE]]])
        self._polygon(corners, dice.angle(0.6), (SIDE / 2, dice.between(0, SIDE)), 255)

    def thing(self, centre: Point, radius: float) -> None:
        """A long limb alone, or a body that may have limbs."""
        dice = self.dice
        if dice.chance(0.1):
            self.limb(centre, dice.scale(80, 300), dice.scale(4, 22))
            return
        self.body(centre, radius)
        for _ in range(dice.whole(1, 4) if dice.chance(0.4) else 0):
            width = max(radius * dice.scale(0.12, 0.45), 4)
            self.limb(near(dice, centre, 0.3 * radius), radius * dice.between(1, 2.2), width)


def near(dice: Dice, point: Point, sigma: float) -> Point:
    return point[0] + dice.normal(sigma), point[1] + dice.normal(sigma)
