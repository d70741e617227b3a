# SPDX-License-Identifier: MIT
"""The suite that measures how much a result changes from frame to frame, once motion is undone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

import footage
import peers
import scenes
from boundary import Mask
from pipeline import element
from report import Setup, Table, figure, headlines, span
from scenes import Image
from scores import near

FRAMES = 28
SETTLED = 8  # frames left out of every figure
ROWS = 540  # larger clips are scaled down
GENERATED_SIZE = (960, ROWS)
GRAINS = {"clean": 0, "in grain": 8}  # levels
GRAIN_SIZE = 0.6  # pixels
MARGIN = 12  # pixels at the border, where things come into view
MAX_MISS = 12  # levels by which a pixel may differ from where the flow says that it was
MOVING = 0.2  # pixels a frame; a camera that drifts by less counts as fixed
CORNERS = 200
CLASSES = 4
PEERS = {"Edges": "Canny", "Outlines": "Canny", "Labels": "k-means"}


@dataclass(frozen=True)
class Step:
    """Where each pixel was in the frame before, and the pixels for which that is sure."""

    origin: Image
    known: Mask

    def carry(self, before: Image) -> Image:
        return cv2.remap(before, self.origin, None, cv2.INTER_NEAREST)


def _pairs(frames: Sequence[Image]) -> Iterator[tuple[Image, Image]]:
    return zip(frames[SETTLED:], frames[SETTLED + 1 :])


def _follow(clean: Sequence[Image]) -> Iterator[Step]:
    """Dense optical flow, trusted where it explains the picture."""
    finder = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    grid = np.dstack([*np.indices(clean[0].shape)[::-1]]).astype(np.float32)
    for before, now in _pairs(clean):
        flow = finder.calc(now, before, None)
        moved = cv2.remap(before, grid + flow, None, cv2.INTER_LINEAR)
        miss = cv2.absdiff(*(cv2.GaussianBlur(frame, (0, 0), 1.5) for frame in (moved, now)))
        inside = cv2.dilate(miss, np.ones((5, 5), np.uint8))[MARGIN:-MARGIN, MARGIN:-MARGIN]
        yield Step(grid + flow, np.pad(inside < MAX_MISS, MARGIN))


def _camera_speed(clean: Sequence[Image]) -> float:
    """In pixels a frame. It goes by corners, as the flow on a blank surface is noise."""
    corners = cv2.goodFeaturesToTrack(clean[SETTLED], CORNERS, 0.01, MARGIN)
    if corners is None:
        return 0
    moved = cv2.calcOpticalFlowPyrLK(clean[SETTLED], clean[-1], corners, None)[0]
    return float(np.median(np.linalg.norm(moved - corners, axis=-1))) / len(clean[SETTLED + 1 :])


def _lacking(these: Mask, those: Mask, step: Step) -> int:
    return np.count_nonzero(these & ~near(these, those) & step.known)


def edge_shimmer(found: Sequence[Image], steps: Sequence[Step]) -> float:
    """Percent of edge pixels with none within a pixel in the next frame, or in the last."""
    changed = total = 0
    for (before, now), step in zip(_pairs(found), steps):
        old, new = step.carry(before) > 0, now > 0
        changed += _lacking(old, new, step) + _lacking(new, old, step)
        total += np.count_nonzero(old & step.known) + np.count_nonzero(new & step.known)
    return 100 * changed / max(total, 1)


def label_shimmer(found: Sequence[Image], steps: Sequence[Step]) -> float:
    """Percent of pixels whose label was not within a pixel of them in the last frame."""
    changed = 0
    for (before, now), step in zip(_pairs(found), steps):
        old = step.carry(before)
        changed += sum(_lacking(now == label, old == label, step) for label in range(CLASSES))
    return 100 * changed / sum(np.count_nonzero(step.known) for step in steps)


def _measure(frames: list[Image], steps: Sequence[Step]) -> Iterator[tuple[str, list[float]]]:
    """Ours, the peer's, and that of the peer when it is steadied."""
    denoised = peers.hqdn3d(frames)
    for name, launch in (("Edges", "relaxedge"), ("Outlines", "relaxedge evidence=outlines")):
        found = element(launch)(frames)
        runs = [found, *(peers.canny_as_dense(given, found) for given in (frames, denoised))]
        yield name, [edge_shimmer(run, steps) for run in runs]
    runs = [
        element(f"lbpsegment classes={CLASSES}")(frames),
        list(map(peers.KMeans(CLASSES), frames)),
        list(map(peers.KMeans(CLASSES, warm=True), denoised)),
    ]
    yield "Labels", [label_shimmer(run, steps) for run in runs]


def _clips(setup: Setup) -> Iterator[tuple[str, list[Image]]]:
    sizes = {clip.stem: footage.size_within(clip, ROWS) for clip in setup.clips}
    for name, source in footage.named(setup.clips, setup.seed).items():
        frames = source(sizes.get(name, GENERATED_SIZE), FRAMES)
        yield name, [footage.luma_of(frame) for frame in frames]


def shimmer(setup: Setup) -> Iterator[Table]:
    rng = np.random.default_rng(setup.seed)
    columns = ["Ours, %", "Peer, %", "Steadied peer, %"]
    each = Table("Shimmer on each clip", ["Clip", *columns])
    groups: dict[tuple[str, str, str], list[list[float]]] = defaultdict(list)
    for clip, clean in _clips(setup):
        steps = list(_follow(clean))
        camera = "moving camera" if _camera_speed(clean) > MOVING else "fixed camera"
        for grain, sigma in GRAINS.items():
            frames = [scenes.noisy(frame, sigma, rng, GRAIN_SIZE) for frame in clean]
            for name, figures in _measure(frames, steps):
                each.add(f"{name}, {clip}, {camera}, {grain}", *map(figure, figures))
                groups[name, camera, grain].append(figures)

    ranges, summary = Table("Shimmer over all clips", ["Result and footage", *columns]), headlines()
    for key, rows in sorted(groups.items()):
        ranges.add(", ".join(key), *map(span, zip(*rows)))
    for name, camera in sorted({key[:2] for key in groups if key[0] != "Outlines"}):
        rows = [row for grain in GRAINS for row in groups[name, camera, grain]]
        own, peer, steadied = map(span, zip(*rows))
        summary.add(
            f"{name} that shimmer, {camera}, up to {ROWS}p",
            f"{own}%",
            f"{PEERS[name]}: {peer}%; steadied: {steadied}%",
        )
    yield from (each, ranges, summary)
