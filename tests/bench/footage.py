# SPDX-License-Identifier: MIT
"""Footage to time, as I420 frames: generated, or decoded from a clip."""

from __future__ import annotations

import itertools
import subprocess
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np

import scenes
from scenes import Image, Size

# Gives that many frames of a size, each as rows of luma with the two chroma planes beneath.
Footage = Callable[[Size, int], Iterator[Image]]

CHROMAS = np.array([[150, 110], [105, 160], [100, 105], [135, 140]], np.uint8)  # of each label
TEXTURE = 4  # levels
NEUTRAL = 128
SPECK = 4  # pixels; the smallest that is a region by default
SPECKLED_SHARE = 0.3


def luma_of(frame: Image) -> Image:
    return frame[: len(frame) * 2 // 3]


def _pack(luma: Image, chroma: list[Image]) -> Image:
    return np.concatenate([plane.ravel() for plane in (luma, *chroma)]).reshape(-1, luma.shape[1])


def generated(motion: str, noise: float, seed: int, size: Size, frames: int) -> Iterator[Image]:
    rng = np.random.default_rng(seed)
    textures = TEXTURE * np.array([scenes.smooth_field(rng, 3) for _ in scenes.GREYS])
    half = (size[0] // 2, size[1] // 2)
    for time, labels in enumerate(scenes.film(motion, rng, frames)):
        moved = np.roll(textures, scenes.PAN_SPEED * time if motion == "pan" else 0, axis=2)
        luma = scenes.tiled(scenes.GREYS[labels] + np.choose(labels, moved), size)
        chroma = [scenes.tiled(values[labels[::2, ::2]], half) for values in CHROMAS.T]
        yield _pack(
            scenes.noisy(luma, noise, rng), [scenes.noisy(c, noise / 2, rng) for c in chroma]
        )


def _patterns(draw: Callable[[int], Image], size: Size, frames: int) -> Iterator[Image]:
    chroma = np.full((size[1] // 2, size[0] // 2), NEUTRAL, np.uint8)
    for time in range(frames):
        yield _pack(scenes.tiled(draw(time).astype(np.uint8), size), [chroma, chroma])


def worst_cases(seed: int) -> dict[str, Footage]:
    """Pictures in which everything changes and edges are everywhere."""
    rng = np.random.default_rng(seed)
    rows, columns = np.mgrid[: scenes.TILE, : scenes.TILE]

    def speckle(_: int) -> Image:
        dots = rng.random((scenes.TILE // SPECK, scenes.TILE // SPECK)) < SPECKLED_SHARE
        return np.kron(40 + 180 * dots, np.ones((SPECK, SPECK)))

    draws: dict[str, Callable[[int], Image]] = {
        "pure noise": lambda _: rng.integers(256, size=rows.shape),
        "new speckle in every frame": speckle,
        "checkers of 1, inverting": lambda time: (rows + columns + time) % 2 * 255,
        "checkers of 8, sliding": lambda time: (rows // 8 + (columns + 3 * time) // 8) % 2 * 255,
        "stripes of 4, sliding": lambda time: (rows + columns + 3 * time) // 4 % 2 * 255,
        "a cut in every frame": lambda _: scenes.GREYS[scenes.blobs(rng, 12)],
        "a new fine maze in every frame": lambda _: scenes.GREYS[scenes.blobs(rng, 3)],
    }
    return {name: partial(_patterns, draw) for name, draw in draws.items()}


def decode(clip: Path, options: str, pixels: str, shape: tuple[int, ...]) -> Image:
    """A clip's frames, each of `shape`, through ffmpeg."""
    command = f"{options} -fps_mode passthrough -pix_fmt {pixels} -f rawvideo -"
    raw = subprocess.check_output(["ffmpeg", "-v", "error", "-i", str(clip), *command.split()])
    return np.frombuffer(raw, np.uint8).reshape(-1, *shape)


def from_clip(clip: Path, size: Size, frames: int) -> Iterator[Image]:
    """The first frames, scaled; a short clip loops."""
    width, height = size
    options = f"-frames:v {frames} -s {width}x{height}"
    decoded = decode(clip, options, "yuv420p", (height * 3 // 2, width))
    return itertools.islice(itertools.cycle(decoded), frames)


def with_noise(footage: Footage, sigma: float, seed: int) -> Footage:
    def noisy(size: Size, frames: int) -> Iterator[Image]:
        rng = np.random.default_rng(seed)
        for frame in footage(size, frames):
            yield np.vstack([scenes.noisy(luma_of(frame), sigma, rng), frame[size[1] :]])

    return noisy


def size_within(clip: Path, rows: int) -> Size:
    """The clip's own size, or as much smaller as it takes."""
    capture = cv2.VideoCapture(str(clip))
    width, height = (capture.get(p) for p in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
    scale = min(1, rows / height)
    return round(width * scale / 2) * 2, round(height * scale / 2) * 2


def named(clips: Sequence[Path], seed: int) -> dict[str, Footage]:
    """The user's clips, or else generated scenes."""
    if clips:
        return {clip.stem: partial(from_clip, clip) for clip in clips}
    return {motion: partial(generated, motion, 2, seed) for motion in ("objects", "pan")}
