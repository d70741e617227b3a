# SPDX-License-Identifier: MIT
"""The suites that measure keying and focus peaking."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator

import cv2
import numpy as np

import footage
import peers
import scenes
from pipeline import element
from report import Setup, Table, figure, span
from scenes import Image
from timing import FULL_HD

SIZE = (640, 360)
GREENS = (  # paint, cloth and paper, as a camera gives them
    (0, 177, 64),
    (70, 160, 70),
    (40, 200, 60),
    (90, 170, 110),
    (30, 110, 50),
    (120, 190, 70),
    (0, 255, 0),
    (50, 160, 120),
)
COSTUMES = np.array(  # skin, hair, blue, white, red, yellow, black, grey and teal
    [
        (224, 172, 140),
        (60, 40, 30),
        (40, 60, 150),
        (235, 235, 230),
        (200, 40, 40),
        (220, 200, 60),
        (25, 25, 25),
        (120, 120, 125),
        (40, 150, 170),
    ]
)
SHAPES = 6
SCREEN_NOISES = (2, 5, 10)
SCREEN_FRAMES = 4
AS_VIDEO = "videoconvert ! video/x-raw,format=I420"
KEY = "lbpsegment select=#00ff00 invert=true output=cutout"
KEY_ANGLES = (20, 40, 60)  # degrees of hue that `alpha` accepts; the first is its default

DEFOCUS = 2  # pixels
FOCUS_NOISE = 1  # levels, added after the blur, as a sensor's is
FOCUS_SETTINGS = ("max-blur=0", "max-blur=1")


def _stage(green: tuple[int, int, int], kind: str, rng: np.random.Generator) -> tuple[Image, Image]:
    """Coloured shapes before a screen, all in one uneven light; and how much they cover."""
    picture, cover = np.full((*SIZE[::-1], 3), green, float), np.zeros(SIZE[::-1])
    for circle in rng.uniform((200, 80, 20), (440, 340, 100), (SHAPES, 3)):
        shape = scenes.discs(SIZE, [circle])
        picture += shape[..., None] * (rng.choice(COSTUMES) - picture)
        cover += shape * (1 - cover)
    return picture * scenes.light(kind, SIZE, rng)[..., None], cover


def _keyers(green: tuple[int, int, int]) -> dict[str, list[str]]:
    """The best of each one's launch lines counts."""
    told = "alpha method=custom target-r={} target-g={} target-b={}".format(*green)
    return {
        "`select=#00ff00 invert=true`": [KEY],
        f"`{peers.CHROMA_KEY}`": [peers.CHROMA_KEY],
        "`alpha`, told the colour and tuned": [f"{told} angle={angle}" for angle in KEY_ANGLES],
    }


def _key_error(launch: str, frames: list[Image], cover: Image) -> float:
    alpha = element(f"{AS_VIDEO} ! {launch} ! videoconvert", "RGBA")(frames)[-1][..., 3]
    return float(100 * np.mean((alpha > 127) != (cover > 0.5)))


def key(setup: Setup) -> Iterator[Table]:
    rng = np.random.default_rng(setup.seed)
    errors: dict[str, list[float]] = defaultdict(list)
    for green, kind in itertools.product(GREENS, scenes.LIGHTS):
        picture, cover = _stage(green, kind, rng)
        sigma = rng.choice(SCREEN_NOISES)
        frames = [scenes.noisy(picture, sigma, rng) for _ in range(SCREEN_FRAMES)]
        for name, launches in _keyers(green).items():
            errors[name].append(min(_key_error(launch, frames, cover) for launch in launches))
    table = Table("Green screens", ["Keyer", "Pixels wrong, mean %", "Worst scene, %"])
    for name, values in errors.items():
        table.add(name, figure(float(np.mean(values)), 2), figure(max(values), 2))
    yield table


def focus(setup: Setup) -> Iterator[Table]:
    rng = np.random.default_rng(setup.seed)
    sizes = {clip.stem: footage.size_within(clip, FULL_HD[1]) for clip in setup.clips}
    pairs = []
    for name, source in footage.named(setup.clips, setup.seed).items():
        sharp = footage.luma_of(next(source(sizes.get(name, SIZE), 1)))
        soft = cv2.GaussianBlur(sharp, (0, 0), DEFOCUS)
        pairs.append([scenes.noisy(frame, FOCUS_NOISE, rng) for frame in (sharp, soft)])
    table = Table("Focus", ["Setting", f"Edges left after a blur of {DEFOCUS}, %"])
    for setting in FOCUS_SETTINGS:
        detect = element(f"relaxedge warm-start=false {setting}")
        counts = ([np.count_nonzero(edges) for edges in detect(pair)] for pair in pairs)
        table.add(f"`{setting}`", span((100 * soft / sharp for sharp, soft in counts if sharp), 1))
    yield table
