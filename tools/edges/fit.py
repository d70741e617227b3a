# SPDX-License-Identifier: MIT
"""Fits the constants in src/edge/model.c, starting from the values that are there."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np

import cases
from boundary import Counts
from detector import Detector, Model, read_model, write_model
from scenes import Image

# In F: what a loose end for each edge pixel costs, and a traced point for each pixel.
END_COST = 0.7
POINT_COST = 0.3
EVIDENCE = {"multiscale": 0, "outlines": 2}  # as in RelaxEvidence
# The others are positive, and are searched by their logarithms.
SIGNED = ("bias", "outline_threshold")
# The films are too short to show what these cost: lines that appear late, or stay too long.
KEPT = ("record_octaves", "neutral_record", "record_pace", "moving_pace", "clear_octaves")
# Beyond these a value would overflow, or buy its score with false lines that no case shows.
LIMITS = {
    "anchor": 1.5,
    "beyond_the_end": 0.5,
    "chroma_weight": 7,
    "dark": 45,
    "fine_bias": 1.2,
    "outline_clear": 3,
    "outline_pace": 1,
    "reach_pixels": 4.5,
    "reach_samples": 1.6,
    "softness_from": 0.54,
}


def loose_ends(edges: Image) -> int:
    crowd = cv2.boxFilter(edges & 1, -1, (3, 3), normalize=False)
    return int(np.count_nonzero((crowd & edges) == 2))


def figures(detector: Detector, case: cases.Case) -> tuple[float, float, float]:
    """F, loose ends for each edge pixel, and traced points for each pixel."""
    detector.traced.value = 0
    detector.forget()
    found = [detector.detect(picture, case.sensitivity, case.warm) for picture in case.pictures]
    counts = sum((judge(edges) for judge, edges in zip(case.judges, found)), Counts())
    ends = sum(map(loose_ends, found)) / max(sum(map(cv2.countNonZero, found)), 1)
    return counts.f, ends, detector.traced.value / sum(edges.size for edges in found)


def merit(detector: Detector, all_cases: Sequence[cases.Case], model: Model) -> float:
    detector.use(model)
    each = np.array([figures(detector, case) for case in all_cases]) @ (1, -END_COST, -POINT_COST)
    return float(np.average(each, weights=[case.weight for case in all_cases]))


def varied(model: Model, change: Image) -> Model:
    return {
        name: value + by if name in SIGNED else min(value * np.exp(by), LIMITS.get(name, np.inf))
        for (name, value), by in zip(model.items(), change)
    }


def climb(score: Callable[[Image], float], size: int, rounds: int, spread: float) -> Image:
    """An evolution strategy that learns its covariance from the better half of each round."""
    rng = np.random.default_rng(0)
    mean, covariance = np.zeros(size), spread**2 * np.eye(size)
    weights = np.log(12.5 / np.arange(1, 13))
    weights /= weights.sum()
    for index in range(rounds):
        steps = rng.multivariate_normal(np.zeros(size), covariance, 12)
        steps = np.vstack([steps, -steps])
        scores = np.array([score(mean + step) for step in steps])
        best = steps[np.argsort(-scores)[: len(weights)]]
        mean += weights @ best
        covariance += 0.08 * ((best.T * weights) @ best - covariance)
        print(f"round {index + 1}: {np.median(scores):.4f}", flush=True)
    return mean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the module built from fitting.c")
    parser.add_argument("bsds", type=Path)
    parser.add_argument("uded", type=Path)
    parser.add_argument("--evidence", choices=EVIDENCE, default="multiscale")
    parser.add_argument("--rounds", type=int, default=60, help="0 only scores the present values")
    parser.add_argument("--spread", type=float, default=0.15, help="of the first round's changes")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)

    outlines = arguments.evidence == "outlines"
    detector, whole = Detector(arguments.library, EVIDENCE[arguments.evidence]), read_model()
    start = {
        name: value
        for name, value in whole.items()
        if name.startswith("outline_") == outlines and name not in KEPT
    }
    all_cases = [*cases.things(detector, arguments.bsds)]
    if not outlines:
        all_cases += [*cases.details(arguments.uded), *cases.generated()]
    change = climb(
        lambda change: merit(detector, all_cases, whole | varied(start, change)),
        len(start),
        arguments.rounds,
        arguments.spread,
    )
    write_model(varied(start, change))
    print(f"merit {merit(detector, all_cases, read_model()):.4f}")
    for case in all_cases:
        f, ends, points = figures(detector, case)
        print(f"{case.name:24}F {f:.3f}{1000 * ends:5.0f} ends in 1000{100 * points:6.1f}% traced")


if __name__ == "__main__":
    main()
