# SPDX-License-Identifier: MIT
"""The suites that measure edges and labels on generated scenes, where the truth is exact."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

import peers
import scenes
from boundary import Mask
from pipeline import Filter, element
from report import Setup, Table, figure
from scenes import Image
from scores import edge_f, label_error, outline

UPDATES = ("deng-iyengar", "kittler-hancock", "kittler-hancock-extended")
CIRCLE_NOISES = (20, 40, 60, 80, 100)
CIRCLE_DRAWS = 20

FRAMES = 24
SETTLED = 8  # frames left out of every figure
TUNING_FRAMES = 2
NOISES = {"noise 40": (40, 0), "grain 10": (10, 1)}  # sigma, and the size of the grain
HQDN3D_STRENGTHS = (30, 100)
KMEANS_BLURS = (0.5, 1, 1.5, 2.5)

SHADED_STEP = 16  # levels between classes
SHADED_NOISES = (4, 8, 16)


def circle(setup: Setup) -> Iterator[Table]:
    table = Table(
        "Deng and Iyengar's circle in a square, edge F",
        ["`evidence`, `update`", *(f"noise {sigma}" for sigma in CIRCLE_NOISES)],
    )
    rng = np.random.default_rng(setup.seed)
    image = scenes.circle_in_square()
    truths = [outline(image)] * CIRCLE_DRAWS
    draws = [[scenes.noisy(image, sigma, rng) for _ in truths] for sigma in CIRCLE_NOISES]

    def add(name: str, detectors: list[Filter]) -> None:
        best = (max(edge_f(detect(frames), truths) for detect in detectors) for frames in draws)
        table.add(name, *(figure(f, 3) for f in best))

    for evidence, update in itertools.product(("differences", "multiscale"), UPDATES):
        launch = f"relaxedge warm-start=false evidence={evidence} update={update}"
        add(f"{evidence}, {update}", [element(launch)])
    add("blur + Canny", peers.CANNY_GRID)
    yield table


def _tuned_canny_f(frames: Sequence[Image], truths: Sequence[Mask]) -> float:
    last, answers = frames[-TUNING_FRAMES:], truths[-TUNING_FRAMES:]
    best = max(peers.CANNY_GRID, key=lambda detect: edge_f(detect(last), answers))
    return edge_f(best(frames[SETTLED:]), truths)


def _tuned_kmeans_error(frames: Sequence[Image], truths: Sequence[Image]) -> float:
    segmenters = (peers.KMeans(int(np.max(truths)) + 1, blur) for blur in KMEANS_BLURS)
    return min(label_error(list(map(segment, frames)), truths) for segment in segmenters)


def video(setup: Setup) -> Iterator[Table]:
    table = Table(
        "Generated video",
        ["Scene", "Edge F", "Canny", "hqdn3d + Canny", "Labels wrong, %", "k-means"],
    )
    rng = np.random.default_rng(setup.seed)
    for motion, (noise, (sigma, grain)) in itertools.product(scenes.MOTIONS, NOISES.items()):
        film = list(scenes.film(motion, rng, FRAMES))
        frames = [scenes.noisy(scenes.GREYS[labels], sigma, rng, grain) for labels in film]
        truths, outlines = film[SETTLED:], [outline(labels) for labels in film[SETTLED:]]
        denoised = (peers.hqdn3d(frames, strength) for strength in HQDN3D_STRENGTHS)
        table.add(
            f"{motion}, {noise}",
            figure(edge_f(element("relaxedge")(frames)[SETTLED:], outlines), 3),
            figure(_tuned_canny_f(frames, outlines), 3),
            figure(max(_tuned_canny_f(run, outlines) for run in denoised), 3),
            figure(label_error(element("lbpsegment")(frames)[SETTLED:], truths), 2),
            figure(_tuned_kmeans_error(frames[SETTLED:], truths), 2),
        )
    yield table


def shading(setup: Setup) -> Iterator[Table]:
    table = Table(
        "Shaded scenes, percent of labels wrong",
        ["Light", "`lbpsegment`", "`model=levels`", "blur + k-means", "flatten + blur + k-means"],
    )
    rng = np.random.default_rng(setup.seed)
    for kind in scenes.LIGHTS:
        errors = []
        for scale, classes, sigma in itertools.product((8, 16), (2, 4), SHADED_NOISES):
            truth = scenes.blobs(rng, scale) % classes
            gain = scenes.light(kind, (scenes.TILE, scenes.TILE), rng)
            greys = 128 + SHADED_STEP * (truth - (classes - 1) / 2)
            frame = scenes.noisy(greys * gain / gain.mean(), sigma, rng)
            launches = (f"lbpsegment classes={classes} model={name}" for name in ("auto", "levels"))
            errors.append(
                [label_error(element(launch)([frame]), [truth]) for launch in launches]
                + [_tuned_kmeans_error([one], [truth]) for one in (frame, peers.flattened(frame))]
            )
        table.add(kind, *(figure(error, 1) for error in np.mean(errors, axis=0)))
    yield table
