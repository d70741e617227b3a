# SPDX-License-Identifier: MIT
"""The suite that measures edges and labels against what people drew on photographs."""

from __future__ import annotations

import multiprocessing
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from scipy.io import loadmat

import boundary
import peers
import scenes
from boundary import Counts, Mask
from pipeline import Filter, element
from report import MISSING, Setup, Table, figure, headlines
from scenes import Image
from scores import crumbs, loose_ends, outline, within_a_pixel

# scripts/fit-edges uses one picture in so many, from the second on.
BSDS_FITTED, UDED_FITTED = 3, 2
NOISE = 30  # levels
OUTLINES = "`evidence=outlines color=true`"
CANNY = "blur + Canny, one setting for both"
CANNY_FOR_BSDS, CANNY_FOR_UDED = "blur + Canny, tuned on BSDS500", "blur + Canny, tuned on UDED"


@dataclass(frozen=True)
class Album:
    pictures: list[Image]  # RGB
    truths: list[list[Mask]]  # a drawing from each annotator


def _truths(photograph: Path) -> list[Mask]:
    """From ID.truth.png, whose bit n is annotator n's boundary, or from BSDS500's own ID.mat."""
    packed, folder = photograph.with_suffix(".truth.png"), photograph.parent.resolve()
    if packed.exists():
        bits = cv2.imread(str(packed), cv2.IMREAD_UNCHANGED)
        return [(bits >> n) & 1 == 1 for n in range(int(bits.max()).bit_length())]
    original = folder.parents[1] / "groundTruth" / folder.name / f"{photograph.stem}.mat"
    return [drawing["Boundaries"][0, 0] > 0 for drawing in loadmat(original)["groundTruth"][0]]


def _load(folder: Path) -> Album:
    paths = sorted(folder.glob("*.jpg"))
    if not paths:
        raise SystemExit(f"{folder} holds no .jpg files")
    pictures = [cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2RGB) for path in paths]
    return Album(pictures, [_truths(path) for path in paths])


def _in_grey(detect: Filter) -> Filter:
    return lambda pictures: detect(cv2.cvtColor(one, cv2.COLOR_RGB2GRAY) for one in pictures)


def _alone(launch: str) -> Filter:
    return element(f"{launch} warm-start=false")


def _kmeans(greys: Iterable[Image]) -> list[Image]:
    return list(map(peers.KMeans(4, blur=3), greys))


DETECTORS = {
    "`relaxedge`": _alone("relaxedge"),
    "`color=true`": _alone("relaxedge color=true"),
    "`@preset=detail`": _alone("relaxedge @preset=detail"),
    "`evidence=outlines`": _alone("relaxedge evidence=outlines"),
    OUTLINES: _alone("relaxedge evidence=outlines color=true"),
    CANNY: _in_grey(peers.CANNY),
    CANNY_FOR_BSDS: _in_grey(peers.CANNY_FOR_BSDS),
    CANNY_FOR_UDED: _in_grey(peers.CANNY_FOR_UDED),
}
SEGMENTERS = {
    "`lbpsegment`": _alone("lbpsegment"),
    "`classes=6 color=true`": _alone("lbpsegment classes=6 color=true"),
    "blur + k-means, 4 classes": _in_grey(_kmeans),
}


def _f(counts: Iterable[Counts]) -> str:
    return figure(sum(counts, Counts()).f, 3)


def _all_and_unfitted(counts: list[Counts], fitted: int) -> list[str]:
    return [_f(counts), _f(one for index, one in enumerate(counts) if index % fitted != 1)]


def _score_uded(detect: Filter, uded: Album | None) -> list[str]:
    if not uded:
        return [MISSING] * 2
    truths = (boundary.thin(drawings[0]) for drawings in uded.truths)
    return _all_and_unfitted(list(map(within_a_pixel, detect(uded.pictures), truths)), UDED_FITTED)


def _tables(bsds: Album, uded: Album | None, seed: int, pool: Executor) -> Iterator[Table]:
    def score(found: Iterable[Image]) -> list[Counts]:
        return list(pool.map(boundary.score, found, bsds.truths))

    edges = Table(
        "Edges in photographs",
        ["Detector", "BSDS500 †", "not fitted", "UDED †", "not fitted", "Crumbs, %", "Loose ends"],
    )
    on_bsds, on_uded = {}, {}
    for name, detect in DETECTORS.items():
        found = detect(bsds.pictures)
        on_bsds[name] = _all_and_unfitted(score(found), BSDS_FITTED)
        on_uded[name] = _score_uded(detect, uded)
        wholeness = figure(crumbs(found), 1), figure(loose_ends(found), 0)
        edges.add(name, *on_bsds[name], *on_uded[name], *wholeness)
    yield edges

    rng = np.random.default_rng(seed)
    noisy = [scenes.noisy(picture, NOISE, rng) for picture in bsds.pictures]
    in_noise = Table("Edges in noisy photographs", ["Detector", f"BSDS500 with noise {NOISE} †"])
    for name in ("`relaxedge`", OUTLINES):
        in_noise.add(name, _f(score(DETECTORS[name](noisy))))
    in_noise.add("wide blur + Canny", _f(score(_in_grey(peers.CANNY_FOR_NOISE)(noisy))))
    yield in_noise

    labels = Table("Labels in photographs", ["Segmenter", "BSDS500 †"])
    for name, segment in SEGMENTERS.items():
        labels.add(name, _f(score(map(outline, segment(bsds.pictures)))))
    yield labels

    summary = headlines()
    summary.add(
        "Outlines of things: F on BSDS500 †, 481x321",
        f"{on_bsds['`relaxedge`'][0]}; {on_bsds[OUTLINES][0]} with `@preset=outlines`",
        f"Canny tuned on it: {on_bsds[CANNY_FOR_BSDS][0]}",
    )
    if uded:
        summary.add(
            "Every clear edge: F on UDED †, stills",
            f"{on_uded['`relaxedge`'][0]}; {on_uded['`@preset=detail`'][0]} with `@preset=detail`",
            f"Canny tuned on it: {on_uded[CANNY_FOR_UDED][0]}",
        )
    yield summary


def photographs(setup: Setup) -> Iterator[Table]:
    if setup.bsds:
        uded = _load(setup.uded) if setup.uded else None
        # Not forked, as this process has GStreamer's threads.
        with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
            yield from _tables(_load(setup.bsds), uded, setup.seed, pool)
