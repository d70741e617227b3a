# SPDX-License-Identifier: MIT
"""The suites that measure accuracy and flicker on video."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

import footage
import peers
import scenes
from boundary import Mask
from pipeline import element
from report import MISSING, Setup, Table, figure
from scenes import Image
from scores import edge_f, edge_flicker, label_error, label_flicker, outline

FRAMES = 32
SETTLED = 8  # frames left out of every figure
TUNING_FRAMES = 4
NOISES = ((10, 0), (40, 0), (10, 1))  # sigma and grain
KMEANS_BLURS = (1.5, 0.5, 0.7, 1, 2.5)  # the first serves where there is no answer to tune on
HQDN3D_STRENGTHS = (30, 100)  # over time; its default is 6
RESTING_RANGE = 40  # levels by which a clip's pixel may change and still be at rest
RESTING_REACH = 15  # pixels

DENOISED = [f"hqdn3d {strength} + blur + Canny" for strength in HQDN3D_STRENGTHS]
DETECTORS = ["relaxedge", "blur + Canny", *DENOISED, "edgedetect"]
SEGMENTERS = ["lbpsegment", "blur + cv2.kmeans"]

Run = list[Image] | None  # None for a peer that is not installed


def _canny(frames: Run, truths: list[Mask] | None) -> Run:
    if frames is None:
        return None
    if truths is None:
        return peers.FIXED_CANNY(frames)
    last, answers = frames[-TUNING_FRAMES:], truths[-TUNING_FRAMES:]
    return max(peers.CANNY_GRID, key=lambda detect: edge_f(detect(last), answers))(frames)


def _detect(frames: list[Image], truths: list[Mask] | None = None) -> list[Run]:
    stock = peers.edgedetect()
    runs = [
        element("relaxedge")(frames),
        _canny(frames, truths),
        *(_canny(peers.hqdn3d(frames, strength), truths) for strength in HQDN3D_STRENGTHS),
        stock(frames) if stock else None,
    ]
    return [run and run[SETTLED:] for run in runs]


def _segment(frames: list[Image], truths: list[Image] | None) -> list[list[Image]]:
    classes = len(scenes.GREYS)

    def last_error(blur: float) -> float:
        return label_error([peers.kmeans(frames[-1], classes, blur)], truths[-1:]) if truths else 0

    best_blur = min(KMEANS_BLURS, key=last_error)
    return [
        element(f"lbpsegment classes={classes}")(frames)[SETTLED:],
        [peers.kmeans(frame, classes, best_blur) for frame in frames[SETTLED:]],
    ]


def _films(setup: Setup, motion: str) -> Iterator[tuple[str, list[Image], list[Image]]]:
    """A name, the frames and their true labels, for each kind of noise."""
    rng = np.random.default_rng(setup.seed)
    for sigma, grain in NOISES:
        labels = list(scenes.film(motion, rng, FRAMES))
        frames = [scenes.noisy(scenes.GREYS[frame], sigma, rng, grain) for frame in labels]
        yield f"{motion}, {'grainy ' if grain else ''}noise {sigma}", frames, labels[SETTLED:]


def video(setup: Setup) -> Iterator[Table]:
    edges = Table(
        "Edges in generated video",
        "F within one pixel. Canny is tuned on the answer for each cell.",
        ["Scene", *DETECTORS],
    )
    labels = Table(
        "Labels in generated video",
        "Percent of pixels wrong; an id that swaps counts as wrong. The blur is tuned too.",
        ["Scene", *SEGMENTERS],
    )
    for motion in scenes.MOTIONS:
        for name, frames, truths in _films(setup, motion):
            outlines = [outline(truth) for truth in truths]
            edges.add(
                name,
                *(
                    figure(edge_f(run, outlines), 3) if run else MISSING
                    for run in _detect(frames, outlines)
                ),
            )
            labels.add(
                name, *(figure(label_error(run, truths)) for run in _segment(frames, truths))
            )
    yield from (edges, labels)


def flicker(setup: Setup) -> Iterator[Table]:
    table = Table(
        "Flicker",
        "Where nothing moves: the percent of edge pixels, or of all labels, that change from one"
        " frame to the next. The peers are tuned on the answer for generated scenes, and have one"
        " setting for clips.",
        ["Scene", *DETECTORS, *SEGMENTERS],
    )

    def add(name: str, frames: list[Image], truths: list[Image] | None, where: Mask | bool) -> None:
        outlines = [outline(truth) for truth in truths] if truths else None
        edges = (edge_flicker(run, where) if run else None for run in _detect(frames, outlines))
        table.add(
            name,
            *(figure(value) for value in edges),
            *(figure(label_flicker(run, where), 3) for run in _segment(frames, truths)),
        )

    for name, frames, labels in _films(setup, "still"):
        add(name, frames, labels, True)
    rng = np.random.default_rng(setup.seed)
    for clip in setup.clips:
        clean = [
            footage.luma_of(frame)
            for frame in footage.from_clip(clip, footage.native_size(clip), FRAMES)
        ]
        reach = np.ones((RESTING_REACH, RESTING_REACH), np.uint8)
        resting = cv2.dilate(np.ptp(np.array(clean), axis=0), reach) < RESTING_RANGE
        for sigma in (0, 10) if resting.any() else ():
            add(
                f"{clip.name}, added noise {sigma}",
                [scenes.noisy(frame, sigma, rng) for frame in clean],
                None,
                resting,
            )
    yield table
