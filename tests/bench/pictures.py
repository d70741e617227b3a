# SPDX-License-Identifier: MIT
"""Regenerates the pictures in docs/images. The README there names the clips, and credits them."""

from __future__ import annotations

import argparse
import subprocess
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

import footage
import peers
import scenes
import things
from pipeline import element
from scenes import Image, Size

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
CARS_START, ANIMATION_START = 14.6, 1.2  # seconds
PANEL = (480, 270)
HERO_PANEL = (400, 224)
WARM_UP = 12  # frames played before the first that is shown
HERO_FRAMES = 24
HERO_GRAIN = 8  # levels
HERO_RATE = 12  # frames a second
CAPTION_HEIGHT = 22
GAP = 2
WHITE = 255


def load(clip: Path, start: float, size: Size, frames: int) -> list[Image]:
    options = f"-ss {start} -frames:v {frames} -s {size[0]}x{size[1]} -sws_flags area"
    return list(footage.decode(clip, options, "rgb24", (size[1], size[0], 3)))


def _grey(frames: Sequence[Image]) -> list[Image]:
    return [cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in frames]


def _last(fragment: str, frames: Sequence[Image]) -> Image:
    return element(f"{fragment} ! videoconvert", "RGB")(frames)[-1]


def panel(caption: str, image: Image) -> Image:
    rgb = cv2.cvtColor(image, cv2.COLOR_GRAY2RGB) if image.ndim == 2 else image
    panel = np.pad(rgb, ((CAPTION_HEIGHT, GAP), (GAP, GAP), (0, 0)), constant_values=WHITE)
    place = (4, CAPTION_HEIGHT - 7)
    cv2.putText(panel, caption, place, cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0), 1, cv2.LINE_AA)
    return panel


def _row(panels: dict[str, Image]) -> Image:
    return np.hstack([panel(caption, image) for caption, image in panels.items()])


def write(name: str, frames: list[Image], colours: int = 256) -> None:
    """With a palette, which keeps the files small."""
    height, width = frames[0].shape[:2]
    palette = (
        f"split[a][b];[a]palettegen={colours}:reserve_transparent=0[p];[b][p]paletteuse=dither=none"
    )
    raw = f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {HERO_RATE}"
    command = f"ffmpeg -v error -y {raw} -i - -lavfi {palette}"
    subprocess.run([*command.split(), IMAGES / name], input=np.array(frames).tobytes(), check=True)
    print(f"{name}: {(IMAGES / name).stat().st_size // 1024} KiB")


def hero(clip: Path) -> None:
    rng = np.random.default_rng(1)
    large = load(clip, ANIMATION_START, (1280, 720), WARM_UP + HERO_FRAMES)
    shaken = scenes.hand_held(large, rng)
    small = (cv2.resize(frame, HERO_PANEL, interpolation=cv2.INTER_AREA) for frame in shaken)
    colour = [scenes.noisy(frame, HERO_GRAIN, rng, 0.6) for frame in small]
    frames = _grey(colour)
    edges = element("relaxedge")(frames)
    outlines = "relaxedge @preset=outlines"
    rows = (
        {"input, with shake and grain added": colour, outlines: element(outlines)(colour)},
        {"blur + Canny, as many edges": peers.canny_as_dense(frames, edges), "relaxedge": edges},
    )
    shown = [
        np.vstack([_row({name: run[index] for name, run in row.items()}) for row in rows])
        for index in range(WARM_UP, len(frames))
    ]
    write("hero.gif", shown, 96)


def surfaces() -> None:
    rng = np.random.default_rng(1)
    labels = scenes.tiled(scenes.blobs(rng, 16), things.SIZE)
    light = scenes.light("vignette", things.SIZE, rng)
    frame = scenes.noisy(1.3 * scenes.GREYS[labels] * light, 6, rng)
    runs = {
        "flatten + blur + k-means": peers.surfaces(frame),
        "lbpsegment": element("lbpsegment")([frame])[0],
    }
    colours = np.array([(38, 70, 83), (42, 157, 143), (233, 196, 106), (231, 111, 81)], np.uint8)
    painted = {name: colours[ids] for name, ids in runs.items()}
    write("surfaces.png", [_row({"four materials in uneven light": frame, **painted})], 64)


def parts(microscope: Path) -> None:
    launch = "lbpsegment regions=true output=overlay"
    belt = [np.dstack([frame] * 3) for frame, _ in things.belt(np.random.default_rng(1))][:70]
    slide = load(microscope, 0, footage.size_within(microscope, 2 * len(belt[0])), WARM_UP)
    panels = {
        "parts on a belt": belt[-1],
        launch: _last(launch, belt),
        "particles under a microscope": _last(launch, slide)[: len(belt[0])],
    }
    write("parts.png", [_row(panels)], 128)


def sheet(name: str, frames: list[Image], rows: list[list[str]]) -> None:
    """The last frame through each launch fragment, or as it is for "input"."""
    panels = (
        {one: frames[-1] if one == "input" else _last(one, frames) for one in row} for row in rows
    )
    write(name, [np.vstack([_row(row) for row in panels])])


def manual(cars: Path) -> None:
    frames = load(cars, CARS_START, PANEL, 2 * WARM_UP)
    sheet("labels.png", frames, [["input", "lbpsegment"]])
    launches = ("relaxedge", "lbpsegment classes=6 output=mean")
    sheet("color.png", frames, [[launch, f"{launch} color=true"] for launch in launches])
    outputs = ("edges", "probability", "labels", "overlay", "mask")
    modes = [f"relaxedge output={output}" for output in outputs]
    sheet("edges.png", frames, [["input", modes[0]], modes[1:3], modes[3:]])


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/pictures", description=__doc__)
    for name in ("animation", "cars", "microscope"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    hero(args.animation)
    surfaces()
    parts(args.microscope)
    manual(args.cars)


if __name__ == "__main__":
    main()
