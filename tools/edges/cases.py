# SPDX-License-Identifier: MIT
"""The pictures that the constants are fitted on, and what each kind counts for."""

from __future__ import annotations

import string
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

import boundary
import scenes
from boundary import Counts, Mask
from detector import Detector
from scenes import Image
from scores import outline

Judge = Callable[[Image], Counts]
Shot = tuple[Image, Image]  # a picture and its labels
NEAR = np.ones((3, 3), np.uint8)
FILM_SIZE, FILM_FRAMES = (384, 288), 10
PAD = 8  # pixels; no pair is further apart


@dataclass
class Case:
    name: str
    weight: float
    pictures: Sequence[Image]
    judges: Sequence[Judge]
    sensitivity: float = 0.5
    warm: bool = False


def within_a_pixel(truth: Mask) -> Judge:
    near, places = cv2.dilate(truth.astype(np.uint8), NEAR), np.flatnonzero(truth)

    def judge(edges: Image) -> Counts:
        found = np.count_nonzero(cv2.dilate(edges, NEAR).ravel()[places])
        return Counts(cv2.countNonZero(edges & near), cv2.countNonZero(edges), found, len(places))

    return judge


def one_to_one(detector: Detector, truths: Sequence[Mask]) -> Judge:
    """As boundary.score, but greedy: a hundred times faster, and about 0.03 lower."""
    height, width = truths[0].shape
    y, x = np.mgrid[-PAD : PAD + 1, -PAD : PAD + 1].reshape(2, -1)
    order = np.argsort(np.hypot(y, x), kind="stable")
    order = order[np.hypot(y, x)[order] <= boundary.TOLERANCE * np.hypot(height, width)]
    offsets = (y * (width + 2 * PAD) + x)[order].astype(np.int32)
    people = [np.flatnonzero(np.pad(truth, PAD)).astype(np.int32) for truth in truths]

    def judge(edges: Image) -> Counts:
        size = len(edges) / height
        if size > 1:
            rows, columns = np.divmod(np.flatnonzero(edges > 0), edges.shape[1])
            edges = np.zeros((height, width), np.uint8)
            edges[(rows / size).astype(int), (columns / size).astype(int)] = 255
            edges = 255 * boundary.thin(edges).view(np.uint8)
        marks = cv2.copyMakeBorder(edges, PAD, PAD, PAD, PAD, cv2.BORDER_CONSTANT)
        pairs = sum(detector.pair(marks, one, offsets, 1 + i) for i, one in enumerate(people))
        drawn = cv2.countNonZero(edges)
        return Counts(drawn - np.count_nonzero(marks == 255), drawn, pairs, sum(map(len, people)))

    return judge


def _load(folder: Path, every: int) -> tuple[list[Image], list[Image], list[list[Mask]]]:
    paths = sorted(folder.glob("*.jpg"))[1::every]
    colours = [cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2RGB) for path in paths]
    bits = [cv2.imread(str(path.with_suffix(".truth.png")), cv2.IMREAD_UNCHANGED) for path in paths]
    truths = [[(b >> n) & 1 == 1 for n in range(int(b.max()).bit_length())] for b in bits]
    return colours, [cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY) for colour in colours], truths


def _hand_held(
    detector: Detector, pictures: Sequence[Image], rng: np.random.Generator
) -> Iterator[Case]:
    """Films of the pictures from a camera that drifts and rolls. Each frame's edges should be those
    of the frame before, moved along, and the last frame's those of a cold start."""
    frames, steady = [], []
    agreeing: list[Judge] = []
    last: list[Image] = []

    def follows(step: Image, counts: bool) -> Judge:
        def judge(edges: Image) -> Counts:
            before, last[:] = last[:], [edges]
            if not counts:
                return Counts()
            moved = cv2.warpAffine(before[0], step[:2], FILM_SIZE, flags=cv2.INTER_NEAREST)
            return within_a_pixel(moved[16:-16, 16:-16] > 0)(edges[16:-16, 16:-16])

        return judge

    for picture, zoom, sigma in zip(pictures, (1.2, 1.3, 1.5, 2, 1.3, 3) * 9, (0.5, 2, 5, 0.5) * 9):
        centre, pose = np.array(picture.shape[::-1]) / 2, np.eye(3)
        drift = rng.normal(size=3) * (1.5, 1.5, 0.1)
        for time in range(FILM_FRAMES):
            x, y, roll = time * drift + rng.normal(size=3) * (0.5, 0.5, 0.03)
            before, pose = pose, np.vstack([cv2.getRotationMatrix2D(centre, roll, zoom), (0, 0, 1)])
            pose[:2, 2] += np.array(FILM_SIZE) / 2 - centre + (x, y)
            seen = cv2.warpAffine(
                picture, pose[:2], FILM_SIZE, None, cv2.INTER_CUBIC, cv2.BORDER_REFLECT
            )
            frames.append(scenes.noisy(seen, sigma, rng, 0.6))
            steady.append(follows(pose @ np.linalg.inv(before), time >= FILM_FRAMES // 2))
        agreeing += [lambda _: Counts()] * (FILM_FRAMES - 1) + [_like_cold(detector, frames[-1])]
    yield Case("steadiness", 10, frames, steady, warm=True)
    yield Case("warm against cold", 2.5, frames, agreeing, warm=True)


def _like_cold(detector: Detector, frame: Image) -> Judge:
    return lambda edges: within_a_pixel(detector.detect(frame) > 0)(edges)


def things(detector: Detector, bsds: Path) -> Iterator[Case]:
    """Every third picture of BSDS, from the second on."""
    rng = np.random.default_rng(1)
    colours, greys, truths = _load(bsds, 3)
    judges = [one_to_one(detector, truth) for truth in truths]
    yield Case("outlines", 5.5, greys, judges)
    yield Case("colour", 1.5, colours[::2], judges[::2])
    noisy = [scenes.noisy(colour, 30, rng) for colour in colours[1::3]]
    yield Case("noisy colour", 1.5, noisy, judges[1::3])
    yield Case("noisy", 2.5, [scenes.noisy(grey, 30, rng) for grey in greys[1::2]], judges[1::2])
    yield Case("dim", 1, [scenes.noisy(grey / 4, 2, rng) for grey in greys[2::3]], judges[2::3])
    sizes = (1.5, 2, 3, 4, 4, 2.5, 3, 4, 4)
    large = [
        scenes.noisy(cv2.resize(grey, None, None, size, size, cv2.INTER_CUBIC), 2, rng)
        for grey, size in zip(greys[::4], sizes)
    ]
    yield Case("enlarged", 3.5, large, judges[::4])
    yield from _hand_held(detector, greys[1::4], rng)


def details(uded: Path) -> Iterator[Case]:
    """Every second picture of UDED, from the second on."""
    colours, greys, truths = _load(uded, 2)
    judges = [within_a_pixel(boundary.thin(truth[0])) for truth in truths]
    yield Case("detail", 3, greys, judges)
    yield Case("fine detail", 2, colours, judges, sensitivity=0.65)


def _page(rng: np.random.Generator, size: float) -> Image:
    """Where the ink is on a page of close print."""
    page = np.zeros((192, 256), np.uint8)
    for y in range(16, len(page), int(36 * size)):
        text = "".join(rng.choice(list(string.ascii_letters + "   "), 40))
        cv2.putText(page, text, (4, y), cv2.FONT_HERSHEY_SIMPLEX, size, 1, 2)
    return page


def _targets(rng: np.random.Generator) -> Image:
    """Small squares, far apart."""
    marks = np.zeros((192, 256), np.uint8)
    for y, x in np.mgrid[16:180:32, 16:240:32].reshape(2, -1).T + rng.integers(0, 8, (42, 2)):
        side = rng.integers(3, 6)
        marks[y : y + side, x : x + side] = 1
    return marks


def _grid() -> Image:
    return (np.indices((192, 256)).T % (12, 16) < 2).any(axis=2).T.astype(np.uint8)


def _case(name: str, weight: float, shots: Sequence[Shot]) -> Case:
    judges = [within_a_pixel(outline(labels)) for _, labels in shots]
    return Case(name, weight, [picture for picture, _ in shots], judges)


def _shot(
    rng: np.random.Generator,
    labels: Image,
    greys: Sequence[float],
    noise: tuple[float, float],
    blur: float = 0,
) -> Shot:
    clean = np.array(greys, np.float32)[labels]
    clean = cv2.GaussianBlur(clean, (0, 0), blur) if blur else clean
    return scenes.noisy(clean, noise[0], rng, noise[1]), labels


def _in_noise(rng: np.random.Generator) -> Iterator[Case]:
    greys = list(scenes.GREYS)
    noises = ((10, 0), (20, 0), (30, 0), (40, 0), (40, 0), (10, 1), (10, 1), (6, 1))
    shots = [_shot(rng, scenes.blobs(rng, 20), greys, noise) for noise in noises]
    yield _case("shapes in noise", 2, shots)
    shots = [
        _shot(rng, scenes.blobs(rng, 12)[:64, :64] // 2, (70, 200), (sigma, 0))
        for sigma in range(40, 110, 3)
    ]
    yield _case("small shapes in noise", 3.5, shots)
    shots = [_shot(rng, scenes.blobs(rng, 24), (119, 125, 131, 137), (1, 0)) for _ in range(2)]
    yield _case("faint shapes", 0.7, shots)
    for motion in ("still", "objects", "pan"):
        shots = [
            _shot(rng, labels, greys, noise)
            for noise in ((40, 0), (10, 1))
            for labels in scenes.film(motion, rng, 12, 22)
        ]
        yield replace(_case(f"film in noise, {motion}", 1.2, shots), warm=True)


def _faint_and_soft(rng: np.random.Generator) -> Iterator[Case]:
    hues = np.array([(190, 90, 91), (70, 153, 81), (95, 115, 211), (120, 120, 120)])
    labels = scenes.blobs(rng, 20)
    shots = [(scenes.noisy(120 + (hues[labels] - 120) * by, 4, rng), labels) for by in (1, 0.4)]
    yield _case("colours alone", 0.5, shots)
    shots = [
        _shot(rng, scenes.blobs(rng, 24), range(110, 110 + 4 * step, step), noise)
        for step, noise in ((10, (5, 0)), (20, (14, 0)), (14, (3, 1)))
    ]
    yield _case("faint shapes in noise", 1.2, shots)
    disc = (np.hypot(*(np.indices((360, 360)) - 180.3)) < 110).astype(np.uint8)
    shots = [
        _shot(rng, disc, (90, 90 + rng.uniform(35, 75)), (2, 0), blur)
        for blur in (1, 1.5, 2, 3, 4, 6, 8, 12, 16)
    ]
    yield _case("soft shapes", 2, shots)


def _small_and_bold(rng: np.random.Generator) -> Iterator[Case]:
    shots = [
        _shot(rng, _page(rng, size), tones, (2, 0), 0.6)
        for size in (0.5, 0.8)
        for tones in ((210, 60), (60, 20))
    ]
    yield _case("print", 0.8, shots)
    noises = ((6, 0.7), (9, 0.7), (12, 0))
    shots = [_shot(rng, _page(rng, 1), (170, 100), noise, 0.7) for noise in noises]
    yield _case("print in grain", 0.8, shots)
    small = np.hstack([_page(rng, 0.6), _targets(rng), _grid()])
    shots = [_shot(rng, np.pad(small, ((0, 888), (0, 1152))), (200, 60), (2, 0), 0.5)]
    large = cv2.resize(_page(rng, 0.6), None, fx=2.5, fy=2.5)
    shots.append(_shot(rng, np.pad(large, ((0, 600), (0, 1280))), (200, 60), (2, 0), 1.5))
    yield _case("in a large frame", 1, shots)
    shots = [_shot(rng, _targets(rng), tones, (3, 0)) for tones in ((100, 180), (160, 80))]
    yield _case("targets", 0.8, shots)


def _blank(rng: np.random.Generator) -> Iterator[Case]:
    # One line gives F something to count.
    wall = (np.indices((360, 480))[1] > 400).astype(np.uint8)
    noises = ((2, 0), (8, 0), (20, 0), (4, 1), (8, 0.6))
    yield _case("walls", 1, [_shot(rng, wall, (100, 180), noise) for noise in noises])
    specks = rng.uniform(60, 380, wall.shape) * (rng.random(wall.shape) < 0.001)
    gritty = 100 + 80 * wall + cv2.GaussianBlur(specks, (0, 0), 1.1)
    yield _case("grit", 0.5, [(scenes.noisy(gritty, 1, rng, 1), wall)])


def generated() -> Iterator[Case]:
    """Scenes whose edges are known."""
    rng = np.random.default_rng(2)
    for kind in (_in_noise, _faint_and_soft, _small_and_bold, _blank):
        yield from kind(rng)
