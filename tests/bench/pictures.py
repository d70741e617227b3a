# SPDX-License-Identifier: MIT
"""Regenerates the pictures in docs/images. Credit any new clip in the README there."""

from __future__ import annotations

import argparse
import subprocess
from pathlib import Path

import cv2
import numpy as np

import footage
import peers
import scenes
from pipeline import element
from scenes import Image, Size

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
PANEL = (480, 270)
HERO_PANEL = (320, 180)
FRAMES = 24
WARM_UP = 12  # frames played before the first that is shown
HERO_NOISE = 12  # levels
HERO_RATE = 12  # frames a second
CAPTION_HEIGHT = 22
GAP = 2


def _load(clip: Path, start: float, size: Size, frames: int) -> list[Image]:
    options = f"-ss {start} -frames:v {frames} -s {size[0]}x{size[1]} -sws_flags area"
    return list(footage.decode(clip, options, "rgb24", (size[1], size[0], 3)))


def _panel(caption: str, image: Image) -> Image:
    rgb = cv2.cvtColor(image, cv2.COLOR_GRAY2RGB) if image.ndim == 2 else image
    panel = np.pad(rgb, ((CAPTION_HEIGHT, GAP), (GAP, GAP), (0, 0)), constant_values=255)
    cv2.putText(
        panel,
        caption,
        (4, CAPTION_HEIGHT - 7),
        cv2.FONT_HERSHEY_SIMPLEX,
        0.5,
        (0, 0, 0),
        1,
        cv2.LINE_AA,
    )
    return panel


def _write(name: str, frames: list[Image], colours: int) -> None:
    """With a palette, which keeps the files small."""
    height, width = frames[0].shape[:2]
    palette = (
        f"split[a][b];[a]palettegen={colours}:reserve_transparent=0[p];[b][p]paletteuse=dither=none"
    )
    raw = f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {HERO_RATE}"
    command = f"ffmpeg -v error -y {raw} -i - -lavfi {palette}"
    subprocess.run([*command.split(), IMAGES / name], input=np.array(frames).tobytes(), check=True)
    print(f"{name}: {(IMAGES / name).stat().st_size // 1024} KiB")


def hero(frames: list[Image]) -> None:
    stock = peers.edgedetect()
    if not stock:
        raise SystemExit("hero.gif needs edgedetect, from GStreamer's OpenCV plugin")
    rng = np.random.default_rng(1)
    noisy = [
        scenes.noisy(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), HERO_NOISE, rng) for frame in frames
    ]
    runs = {
        "noisy input": noisy,
        "edgedetect": stock(noisy),
        "relaxedge": element("relaxedge")(noisy),
    }
    shown = [
        np.hstack([_panel(name, run[index]) for name, run in runs.items()])
        for index in range(WARM_UP, len(frames))
    ]
    _write("hero.gif", shown, colours=16)


def sheet(name: str, frames: list[Image], rows: list[list[str]]) -> None:
    """The last frame through each launch fragment, or as it is for "input"."""

    def panel(fragment: str) -> Image:
        played = (
            frames if fragment == "input" else element(f"{fragment} ! videoconvert", "RGB")(frames)
        )
        return _panel(fragment, played[-1])

    _write(
        name,
        [np.vstack([np.hstack([panel(fragment) for fragment in row]) for row in rows])],
        colours=256,
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/pictures", description=__doc__)
    parser.add_argument("clip", type=Path, help="with motion and colour")
    parser.add_argument("--start", type=float, default=0, metavar="SECONDS")
    args = parser.parse_args()

    hero(_load(args.clip, args.start, HERO_PANEL, WARM_UP + FRAMES))
    frames = _load(args.clip, args.start, PANEL, WARM_UP + FRAMES // 2)
    sheet("labels.png", frames, [["input", "lbpsegment"]])
    sheet(
        "color.png",
        frames,
        [
            [launch, f"{launch} color=true"]
            for launch in ("relaxedge", "lbpsegment classes=6 output=mean")
        ],
    )
    modes = [
        f"relaxedge output={mode}" for mode in ("edges", "probability", "labels", "overlay", "mask")
    ]
    sheet("edges.png", frames, [["input", modes[0]], modes[1:3], modes[3:]])


if __name__ == "__main__":
    main()
