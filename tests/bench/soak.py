# SPDX-License-Identifier: MIT
"""Plays a long stream with cuts and changes of caps through each element, and fails if memory
grows or accuracy drifts."""

from __future__ import annotations

import argparse
import resource
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import scenes
from pipeline import Stream, playing
from report import Table, figure
from scenes import Image
from scores import edge_f, label_error, outline

CHECKPOINTS = 10
SHOT_FRAMES = 25
NOISE = 10
SIZES = ((256, 192), (161, 121), (320, 240))
MAX_GROWTH = 2.0  # MiB after the first checkpoint
MAX_DRIFT = 0.5  # percentage points of error above the first checkpoint's

Error = Callable[[Image, Image], float]
ERRORS: dict[str, Error] = {
    "relaxedge": lambda found, labels: 100 * (1 - edge_f([found], [outline(labels)])),
    "lbpsegment": lambda found, labels: label_error([found], [labels]),
}


@dataclass
class Shot:
    frames: list[Image]
    last_labels: Image


def _encodings(grey: Image) -> tuple[Image, ...]:
    return grey, np.dstack([grey] * 3), 3000 + 4 * grey.astype(np.uint16)


def make_acts(seed: int) -> list[list[Shot]]:
    """Each act has its own size and format, and a shot for each kind of motion."""
    rng = np.random.default_rng(seed)
    acts = []
    for index, size in enumerate(SIZES):
        shots = []
        for motion in scenes.MOTIONS:
            labels = [scenes.tiled(tile, size) for tile in scenes.film(motion, rng, SHOT_FRAMES)]
            frames = [scenes.noisy(scenes.GREYS[frame], NOISE, rng) for frame in labels]
            shots.append(Shot([_encodings(frame)[index] for frame in frames], labels[-1]))
        acts.append(shots)
    return acts


def resident_mib() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def play_stretch(stream: Stream, acts: list[list[Shot]], frames: int, error: Error) -> float:
    """The caps change often in the first quarter. The rest is one unbroken stream, so that errors
    in its history can add up. Returns the mean error at the end."""
    rounds = max(1, frames // (SHOT_FRAMES * len(scenes.MOTIONS)))
    errors = []
    for index in range(rounds):
        act = acts[index % len(acts)] if 4 * index < rounds else acts[0]
        for shot in act:
            found = [stream.process(frame) for frame in shot.frames][-1]
            if index == rounds - 1:
                errors.append(error(found, shot.last_labels))
    return float(np.mean(errors))


def soak(element: str, acts: list[list[Shot]], frames: int) -> bool:
    table = Table(
        element,
        "Error is 100 (1 - F) for edges, and the percent of wrong labels.",
        ["Frames", "Resident MiB", "Error"],
    )
    memories, errors = [], []
    with playing(f"{element} color=true attach-meta=true") as stream:
        for checkpoint in range(1, CHECKPOINTS + 1):
            errors.append(play_stretch(stream, acts, frames // CHECKPOINTS, ERRORS[element]))
            memories.append(resident_mib())
            table.add(
                str(checkpoint * frames // CHECKPOINTS), figure(memories[-1], 1), figure(errors[-1])
            )
    growth, drift = max(memories) - memories[0], max(errors) - errors[0]
    print(table)
    print(
        f"Growth {growth:.1f} MiB (limit {MAX_GROWTH}), drift {drift:.2f} (limit {MAX_DRIFT}).\n",
        flush=True,
    )
    return growth <= MAX_GROWTH and drift <= MAX_DRIFT


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
    parser.add_argument("--frames", type=int, default=200_000, help="for each element")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    acts = make_acts(args.seed)
    passed = [soak(element, acts, args.frames) for element in ERRORS]
    sys.exit(None if all(passed) else "The soak failed.")


if __name__ == "__main__":
    main()
