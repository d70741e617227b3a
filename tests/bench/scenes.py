# SPDX-License-Identifier: MIT
"""Generated scenes whose labels are known exactly, and the noise put on them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
Size = tuple[int, int]  # width, height

GREYS = np.array([70, 110, 150, 190], np.uint8)
MOTIONS = ("still", "objects", "pan", "cuts")
LIGHTS = ("ramp", "vignette", "shadow")
TILE = 256  # larger scenes repeat, so that every size holds the same detail for each pixel
PAN_SPEED = 3  # pixels a frame
FRAMES_PER_CUT = 4
OBJECTS = ((22, 1), (14, -4), (10, 4), (18, -9))  # radius and speed, in pixels


def noisy(image: Image, sigma: float, rng: np.random.Generator, grain: float = 0) -> Image:
    """Add Gaussian noise; `grain` correlates it over that many pixels, as cameras do."""
    noise = rng.standard_normal(image.shape, np.float32)
    if grain:
        noise = cv2.GaussianBlur(noise, (0, 0), grain)
        noise /= noise.std()
    return np.clip(np.rint(image + sigma * noise), 0, 255).astype(np.uint8)


def tiled(tile: Image, size: Size) -> Image:
    width, height = size
    return np.tile(tile, (-(-height // len(tile)), -(-width // tile.shape[1])))[:height, :width]


def smooth_field(rng: np.random.Generator, scale: float) -> Image:
    """A random tile of unit variance that joins up with itself."""
    wrapped = np.tile(rng.standard_normal((TILE, TILE), np.float32), (3, 3))
    field = cv2.GaussianBlur(wrapped, (0, 0), scale)[TILE:-TILE, TILE:-TILE]
    return (field - field.mean()) / field.std()


def blobs(rng: np.random.Generator, scale: float) -> Image:
    """Smooth regions of similar area; any class may touch any other."""
    return np.argmax([smooth_field(rng, scale) for _ in GREYS], axis=0).astype(np.uint8)


def film(motion: str, rng: np.random.Generator, frames: int, scale: float = 20) -> Iterator[Image]:
    """The labels of a tile under one of MOTIONS."""
    rows, columns = np.mgrid[:TILE, :TILE]
    background = blobs(rng, scale)
    for time in range(frames):
        if motion == "cuts" and time % FRAMES_PER_CUT == 0:
            background = blobs(rng, scale)
        labels = np.roll(background, PAN_SPEED * time if motion == "pan" else 0, axis=1)
        for label, (radius, speed) in enumerate(OBJECTS if motion == "objects" else ()):
            lane = (label + 0.5) * TILE / len(OBJECTS)
            across = (columns - lane - speed * time + TILE / 2) % TILE - TILE / 2
            labels[across**2 + (rows - lane) ** 2 < radius**2] = label
        yield labels


def circle_in_square() -> Image:
    """Deng and Iyengar's 50x50 test image. The greys are theirs; the geometry is a guess."""
    y, x = np.mgrid[:50, :50]
    image = np.full((50, 50), 115, np.uint8)
    image[8:42, 8:42] = 231
    image[(x - 24.5) ** 2 + (y - 24.5) ** 2 <= 11**2] = 56
    return image


def light(kind: str, size: Size, rng: np.random.Generator) -> Image:
    """One of LIGHTS: a gain that falls by two or three to one, from a random direction."""
    u, v = np.meshgrid(np.linspace(-1, 1, size[0]), np.linspace(-1, 1, size[1]))
    angle = rng.uniform(0, 2 * np.pi)
    along, across = u * np.cos(angle) + v * np.sin(angle), v * np.cos(angle) - u * np.sin(angle)
    if kind == "ramp":
        return 1 - (1 + along / np.abs(along).max()) / 3
    if kind == "vignette":
        return 1 / (1 + 0.75 * ((along - 0.1) ** 2 + across**2))
    return 1 - 0.5 / (1 + np.exp(-(along - 0.1 + 0.15 * np.sin(3 * across)) / 0.08))


def discs(size: Size, circles: Iterable[Sequence[float]]) -> Image:
    """How much of each pixel the circles (x, y, radius) cover, through a lens that blurs a bit."""
    rows, columns = np.mgrid[: size[1], : size[0]].astype(np.float32) + 0.5
    cover = np.zeros_like(rows)
    for x, y, radius in circles:
        cover = np.maximum(cover, np.clip(radius + 0.5 - np.hypot(columns - x, rows - y), 0, 1))
    return cv2.GaussianBlur(cover, (0, 0), 0.7)


def hand_held(frames: Iterable[Image], rng: np.random.Generator) -> Iterator[Image]:
    """Through a camera that drifts, shakes, rolls and zooms, cropped to hide the frame's border."""
    pose, speed = np.zeros(4), rng.normal(size=4)
    for frame in frames:
        height, width = frame.shape[:2]
        speed = 0.9 * speed + 0.45 * rng.normal(size=4)
        pose = 0.93 * pose + speed * (width / 600, width / 900, 0.1, 0.002)
        warp = cv2.getRotationMatrix2D((width / 2, height / 2), pose[2], 1.12 + pose[3])
        warp[:, 2] += pose[:2]
        yield cv2.warpAffine(
            frame, warp, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT
        )
