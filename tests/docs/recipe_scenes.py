# SPDX-License-Identifier: MIT
"""Generated scenes for docs/recipes.md, with what is true of each."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]

WIDTH, HEIGHT = 480, 272
Y, X = np.mgrid[:HEIGHT, :WIDTH] + 0.5

# Where each starts, and its radius.
PARTS = ((330, 70, 26), (250, 190, 34), (170, 90, 20), (70, 170, 28), (-40, 60, 24), (-90, 200, 18))
BELT_SPEED = 8  # pixels a frame
BELT_FRAMES = 20

WASHER_CENTRE = (240.3, 135.8)
WASHER_DIAMETERS = (181.3, 74.6)

WARM_PATH = ((12, 108), (22, 104), (50, 70), (60, 66))  # the last two are in the zone


def noisy(image: Image, sigma: float, seed: int = 0) -> Image:
    noise = np.random.default_rng(seed).normal(0, sigma, image.shape[:2])
    noisy = image + (noise[..., None] if image.ndim == 3 else noise)
    return np.clip(np.rint(noisy), 0, 255).astype(np.uint8)


def ellipse(x: float, y: float, across: float, down: float) -> Image:
    """The share of each pixel that it covers."""
    distance = (np.hypot((X - x) / across, (Y - y) / down) - 1) * min(across, down)
    return np.clip(0.5 - distance, 0, 1)


def paint(ground: Image, cover: Image, color: tuple[int, int, int]) -> Image:
    return ground + cover[..., None] * (np.array(color) - ground)


def belt() -> list[Image]:
    frames = []
    for time in range(BELT_FRAMES):
        frame = (50 + 20 * Y / HEIGHT)[..., None] * np.ones(3)
        for x, y, radius in PARTS:
            cover = ellipse(x + BELT_SPEED * time, y, radius, 0.8 * radius)
            frame = paint(frame, cover, (205, 190, 160))
        frames.append(noisy(frame, 4, time))
    return frames


def thermal() -> list[Image]:
    """A heater outside the zone, and an animal that walks into it."""
    rng = np.random.default_rng(0)
    room = 2680 + 0.3 * X + 400 * ellipse(146, 14, 9, 9)
    return [
        rng.normal(room + 280 * ellipse(x, y, 11, 7), 8)[:120, :160].astype("<u2")
        for x, y in WARM_PATH
    ]


def washer() -> Image:
    outer, inner = (ellipse(*WASHER_CENTRE, size / 2, size / 2) for size in WASHER_DIAMETERS)
    return noisy((50 + 140 * (outer - inner))[..., None] * np.ones(3), 3)


def studio() -> tuple[Image, Image]:
    """A figure before an unevenly lit green screen, and the share of each pixel that it covers."""
    light = 1.1 - 0.6 * np.hypot(X - 120, Y - 60) / 400
    frame, figure = light[..., None] * np.array([50, 170, 80]), np.zeros_like(X)
    for shape, color in (
        (ellipse(240, 275, 105, 105), (170, 50, 60)),
        (ellipse(240, 100, 54, 58), (70, 45, 30)),
        (ellipse(240, 122, 45, 56), (225, 175, 145)),
        (ellipse(222, 112, 5, 5) + ellipse(258, 112, 5, 5), (40, 30, 30)),
        (ellipse(240, 150, 15, 5), (170, 80, 80)),
    ):
        frame, figure = paint(frame, shape, color), np.maximum(figure, shape)
    return noisy(frame, 3), figure


def page(ink: Image) -> Image:
    """Its paper is darker in one corner than its print is in the other."""
    light = 1 - 0.72 * (0.75 * X / WIDTH + 0.25 * Y / HEIGHT)
    return noisy(light[..., None] * paint(np.array([245.0, 235, 210]), ink, (85, 80, 85)), 2)


def half_blurred(picture: Image) -> Image:
    """Its right half is under a Gaussian of 3 pixels."""
    taps = np.exp(-0.5 * (np.arange(-9, 10) / 3) ** 2)
    soft = np.pad(picture.astype(float), ((9, 9), (9, 9), (0, 0)), "edge")
    for axis in (0, 1):
        soft = np.lib.stride_tricks.sliding_window_view(soft, len(taps), axis) @ (taps / taps.sum())
    right = np.arange(picture.shape[1]) >= picture.shape[1] / 2
    return np.where(right[:, None], np.rint(soft), picture).astype(np.uint8)
