# SPDX-License-Identifier: MIT
"""The suite that measures regions and contours, on generated discs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

import numpy as np

import peers
import scenes
from pipeline import exported
from report import MISSING, Setup, Table, figure
from scenes import Image

SIZE = (480, 240)
DISCS = 20
BELT_FRAMES = 120
LANE_SPEEDS = (3.3, 6.7, 11.1)  # pixels a frame
PARTS_IN_A_LANE = 8
SLACK = 3  # pixels beyond a part's rim that still count as on it

Circle = Sequence[float]  # x, y and radius


def _outline_errors(points: Sequence[Image], circles: Sequence[Circle]) -> list[float]:
    """The RMS distance from the true outlines, and the worst error of a diameter."""
    misses = [np.hypot(*(found - (x, y)).T) - r for found, (x, y, r) in zip(points, circles)]
    return [np.sqrt(np.mean(np.concatenate(misses) ** 2)), max(abs(2 * m.mean()) for m in misses)]


def _contours(table: Table, rng: np.random.Generator) -> None:
    circles = [tuple(row) for row in rng.uniform((200, 110, 15), (280, 130, 95), (DISCS, 3))]
    frames = [scenes.noisy(60 + 120 * scenes.discs(SIZE, [one]), 3, rng) for one in circles]
    reports = exported("relaxedge warm-start=false contours=true", frames)
    ours = [np.concatenate([line["points"] for line in one["contours"]]) for one in reports]
    theirs = [np.argwhere(edges)[:, ::-1] + 0.5 for edges in peers.CANNY(frames)]
    names = ("Contour from the true outline, RMS pixels", "Diameter, worst error in pixels")
    for name, *errors in zip(names, *(_outline_errors(run, circles) for run in (ours, theirs))):
        table.add(name, *(figure(error, 3) for error in errors))


def belt(rng: np.random.Generator) -> Iterator[tuple[Image, list[Circle]]]:
    """Bright parts in three lanes, in noise and under a vignette: each frame, and every part."""
    parts = [
        (-30 - 75 * turn - rng.uniform(0, 15), 40 + 80 * lane, speed, rng.uniform(8, 22))
        for lane, speed in enumerate(LANE_SPEEDS)
        for turn in range(PARTS_IN_A_LANE)
    ]
    gain = scenes.light("vignette", SIZE, rng)
    for time in range(BELT_FRAMES):
        circles: list[Circle] = [(x + speed * time, y, r) for x, y, speed, r in parts]
        in_view = [(x, y, r) for x, y, r in circles if -2 * r < x < SIZE[0] + 2 * r]
        yield scenes.noisy((90 + 70 * scenes.discs(SIZE, in_view)) * gain, 8, rng), circles


def _offset(region: dict[str, Any], circle: Circle) -> float:
    return float(np.hypot(region["cx"] - circle[0], region["cy"] - circle[1]))


def _regions(table: Table, rng: np.random.Generator) -> None:
    frames, places = zip(*belt(rng))
    ids: dict[int, set[int]] = defaultdict(set)
    mistakes, offsets, areas = 0, [], []
    for circles, report in zip(places, exported("lbpsegment regions=true", frames)):
        left = report["regions"]
        for part, circle in enumerate(circles):
            x, _, radius = circle
            on_it = [region for region in left if _offset(region, circle) < radius + SLACK]
            left = [region for region in left if region not in on_it]
            if radius + SLACK < x < SIZE[0] - radius - SLACK:
                mistakes += len(on_it) != 1
                ids[part].update(region["id"] for region in on_it)
                offsets += [_offset(region, circle) for region in on_it]
                areas += [abs(region["area"] / (np.pi * radius**2) - 1) for region in on_it]
        mistakes += len(left)
    given = [number for numbers in ids.values() for number in numbers]
    lost = sum(len(numbers) - 1 for numbers in ids.values() if numbers)
    table.add("Centre of a region, mean error in pixels", figure(fmean(offsets), 3), MISSING)
    table.add("Area of a region, mean error in percent", figure(100 * fmean(areas), 1), MISSING)
    table.add("Parts missed, split or invented", str(mistakes), MISSING)
    table.add("Ids lost or used twice", str(lost + len(given) - len(set(given))), MISSING)


def things(setup: Setup) -> Iterator[Table]:
    table = Table("Contours and regions", ["Error", "Ours", "Canny's pixels"])
    rng = np.random.default_rng(setup.seed)
    _contours(table, rng)
    _regions(table, rng)
    yield table
