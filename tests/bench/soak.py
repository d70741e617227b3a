# SPDX-License-Identifier: MIT
"""Plays long streams with cuts and changes of caps through every setting and output, and fails if
memory grows or accuracy drifts."""

from __future__ import annotations

import argparse
import itertools
import json
import resource
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

import scenes
from pipeline import Stream, playing
from report import Table, figure
from scenes import Image
from scores import edge_f, label_error, outline

CHECKPOINTS = 10
SHOT_FRAMES = 25
ROUND_FRAMES = SHOT_FRAMES * len(scenes.MOTIONS)
NOISE = 10
SIZES = ((256, 192), (161, 121), (320, 240))
MAX_GROWTH = 2.0  # MiB after the first checkpoint
MAX_DRIFT = 0.5  # percentage points of error above the first checkpoint's
ROI = "10,10 150,110;160,20 250,40 200,180"


def _has_json(kind: str) -> Callable[[bytes], bool]:
    return lambda text: bool(json.loads(text)[kind])


def _has_drawing(text: bytes) -> bool:
    return len(ElementTree.fromstring(text)) > 0


@dataclass(frozen=True)
class Trial:
    launch: str
    length: int = 1  # times the frames asked for
    is_sound: Callable[[bytes], bool] = any  # of what comes out
    changes: Sequence[str] = ()  # each is in force for a shot, in turn


SHARED_CHANGES = [f"roi={ROI}", *"color=true warm-start=false sigma=5 iterations=1".split()]
EDGE_CHANGES = (
    "evidence=outlines contours=true line-width=5 output=lines max-blur=1 output=overlay"
    " background-color=0x80ffffff output=mask sensitivity=0.9 output=probability output=labels"
    " output=passthrough"
).split()
SEGMENT_CHANGES = (
    "regions=true output=overlay min-area=200 model=levels output=matte select=#00ff00 classes=9"
    " output=cutout invert=true select=darkest output=mean means=70,110,190 output=confidence"
    " output=passthrough"
).split()
TRIALS = (
    Trial("relaxedge color=true", length=4),
    Trial("lbpsegment color=true", length=4),
    Trial("relaxedge evidence=outlines color=true output=lines line-width=3"),
    Trial(f'relaxedge @preset=sketch max-blur=2 roi="{ROI}"'),
    Trial("relaxedge contours=true ! relaxexport", is_sound=_has_json("contours")),
    Trial("relaxedge contours=true ! relaxexport format=svg", is_sound=_has_drawing),
    Trial("relaxedge", changes=SHARED_CHANGES + EDGE_CHANGES),
    Trial("lbpsegment model=levels select=darkest invert=true output=matte"),
    Trial("lbpsegment select=brightest output=cutout"),
    Trial("lbpsegment color=true output=mean"),
    Trial(f'lbpsegment regions=true min-area=4 output=overlay post-messages=true roi="{ROI}"'),
    Trial("lbpsegment regions=true ! relaxexport", is_sound=_has_json("regions")),
    Trial("lbpsegment regions=true ! relaxexport format=svg", is_sound=_has_drawing),
    Trial("lbpsegment", changes=SHARED_CHANGES + SEGMENT_CHANGES),
)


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


def play(stream: Stream, frames: list[Image]) -> None:
    for frame in frames:
        stream.process(frame)
    stream.drop_messages()


def judge(stream: Stream, trial: Trial, shot: Shot) -> float:
    """The error of the labels in the meta, which every output has, at the end of the shot."""
    play(stream, shot.frames[:-1])
    with stream.labels_of("subject") as seen:
        if not trial.is_sound(stream.process(shot.frames[-1]).tobytes()):
            sys.exit(f"Nothing came out of {trial.launch}")
    if trial.launch.startswith("relaxedge"):
        return 100 * (1 - edge_f(seen, [outline(shot.last_labels)]))
    return label_error(seen, [shot.last_labels])


def unsettle(stream: Stream, trial: Trial, acts: list[list[Shot]], rounds: int) -> None:
    """Changes the caps, and piles the trial's changes on each other. Then undoes them."""
    subject = stream.pipeline.get_by_name("subject")
    names = (change.partition("=")[0] for change in trial.changes)
    before = {name: subject.get_property(name) for name in names}
    shots = itertools.cycle(itertools.chain(*acts))
    for index in range(max(rounds * len(scenes.MOTIONS), len(trial.changes))):
        if trial.changes:
            stream.set("subject", trial.changes[index % len(trial.changes)])
        play(stream, next(shots).frames)
    for name, value in before.items():
        subject.set_property(name, value)


def play_stretch(stream: Stream, trial: Trial, acts: list[list[Shot]], frames: int) -> float:
    """All but the first quarter is one unbroken stream, so that errors in its history can add up.
    Returns the mean error at the end."""
    rounds = frames // ROUND_FRAMES
    unsettled = max(len(acts), rounds // 4)
    unsettle(stream, trial, acts, unsettled)
    for shot in acts[0] * (rounds - unsettled - 1):
        play(stream, shot.frames)
    return float(np.mean([judge(stream, trial, shot) for shot in acts[0]]))


def soak(trial: Trial, acts: list[list[Shot]], frames: int, table: Table) -> bool:
    element, _, rest = trial.launch.partition(" ")
    memories, errors = [], []
    with playing(f"{element} name=subject attach-meta=true {rest}", None) as stream:
        for _ in range(CHECKPOINTS):
            errors.append(play_stretch(stream, trial, acts, frames * trial.length // CHECKPOINTS))
            memories.append(resident_mib())
    growth, drift = max(memories) - memories[0], max(errors) - errors[0]
    passed = growth <= MAX_GROWTH and drift <= MAX_DRIFT
    table.add(
        f"`{trial.launch}`{', changing' if trial.changes else ''}",
        str(stream.count),
        *(figure(value, 2) for value in (growth, errors[0], drift)),
        "ok" if passed else "FAILED",
    )
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
    parser.add_argument(
        "--frames", type=int, default=16_000, help="for each stream; the first two get 4 times that"
    )
    parser.add_argument("--only", default="", metavar="TEXT", help="the launch lines that hold it")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    trials = [trial for trial in TRIALS if args.only in trial.launch]
    if not trials:
        parser.error(f"no launch line holds {args.only}")
    acts = make_acts(args.seed)
    table = Table("Soak", ["Stream", "Frames", "Growth, MiB", "First error, %", "Drift", "Result"])
    passed = [soak(trial, acts, args.frames, table) for trial in trials]
    print(table)
    sys.exit(None if all(passed) else "The soak failed.")


if __name__ == "__main__":
    main()
