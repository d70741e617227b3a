# SPDX-License-Identifier: MIT
"""The suites that measure accuracy on single frames."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from scipy.io import loadmat

import boundary
import peers
import scenes
from boundary import Mask
from pipeline import Filter, element
from report import MISSING, Setup, Table, figure
from scenes import Image
from scores import edge_f, outline

STILLS = "relaxedge warm-start=false"
UPDATES = ("deng-iyengar", "kittler-hancock", "kittler-hancock-extended")
CIRCLE_NOISES = (20, 40, 60, 80, 100)
CIRCLE_DRAWS = 20


def circle(setup: Setup) -> Iterator[Table]:
    table = Table(
        "Deng and Iyengar's circle in a square",
        f"Edge F within one pixel, over {CIRCLE_DRAWS} draws of the noise."
        " Canny is tuned on the answer for each column.",
        ["`evidence`, `update`", *(f"noise {sigma}" for sigma in CIRCLE_NOISES)],
    )
    rng = np.random.default_rng(setup.seed)
    image = scenes.circle_in_square()
    truths = [outline(image)] * CIRCLE_DRAWS
    draws = [[scenes.noisy(image, sigma, rng) for _ in truths] for sigma in CIRCLE_NOISES]

    def add(name: str, detectors: list[Filter]) -> None:
        best = (max(edge_f(detect(frames), truths) for detect in detectors) for frames in draws)
        table.add(name, *(figure(f, 3) for f in best))

    for evidence in ("differences", "multiscale"):
        for update in UPDATES:
            add(f"{evidence}, {update}", [element(f"{STILLS} evidence={evidence} update={update}")])
    add("blur + Canny", peers.CANNY_GRID)
    yield table


def _truths(folder: Path, photograph: Path) -> list[Mask]:
    """From ID.truth.png, whose bit n is annotator n's boundary, or from the data set's ID.mat."""
    packed = photograph.with_suffix(".truth.png")
    if packed.exists():
        bits = cv2.imread(str(packed), cv2.IMREAD_UNCHANGED)
        return [(bits >> n) & 1 == 1 for n in range(int(bits.max()).bit_length())]
    original = folder.parents[1] / "groundTruth" / folder.name / f"{photograph.stem}.mat"
    return [drawing["Boundaries"][0, 0] > 0 for drawing in loadmat(original)["groundTruth"][0]]


def photographs(setup: Setup) -> Iterator[Table]:
    if not setup.bsds:
        return
    paths = sorted(setup.bsds.glob("*.jpg"))
    if not paths:
        raise SystemExit(f"{setup.bsds} holds no .jpg files")
    colours = [cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2RGB) for path in paths]
    truths = [_truths(setup.bsds.resolve(), path) for path in paths]
    table = Table(
        "BSDS500 photographs",
        f"Boundary F over {len(paths)} images, with one setting for all rows."
        " The grey and the colour images get the same noise in each channel.",
        ["Images", "relaxedge", "`color=true`", "blur + Canny", "edgedetect"],
    )

    def f(detect: Filter | None, frames: list[Image]) -> str:
        if not detect:
            return MISSING
        return figure(sum(map(boundary.score, detect(frames), truths), boundary.Counts()).f, 3)

    rng = np.random.default_rng(setup.seed)
    for name, gain, sigma in (
        ("clean", 1, 0),
        ("noise 30", 1, 30),
        ("a quarter as bright, noise 2", 0.25, 2),
    ):
        grey = [
            scenes.noisy(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) * gain, sigma, rng)
            for image in colours
        ]
        colour = [scenes.noisy(image * gain, sigma, rng) for image in colours]
        table.add(
            name,
            f(element(STILLS), grey),
            f(element(f"{STILLS} color=true"), colour),
            f(peers.FIXED_CANNY, grey),
            f(peers.edgedetect(), grey),
        )
    yield table
