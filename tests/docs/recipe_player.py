# SPDX-License-Identifier: MIT
"""Runs the commands of docs/recipes.md as they are written, on files that it makes for them."""

import re
import shlex
import sys
from pathlib import Path

import numpy as np

from manual import ROOT, launch_lines_in, run, section
from recipe_scenes import Image

PAGE = "recipes.md"
ENCODERS = {".png": "pngenc", ".mkv": "videoconvert ! video/x-raw,format=I420 ! matroskamux"}
TO_SCREEN = "video/x-raw,format=RGB ! filesink location=screen"


class Player:
    """Frames are RGB or 16-bit grey, of one size, and a multiple of 4 wide."""

    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        self._shape: tuple[int, ...] = ()
        self._camera = ""

    def _shell(self, command: str) -> str:
        return run(["bash", "-o", "pipefail", "-c", command], str(self.folder))

    def film(self, frames: list[Image]) -> None:
        """What the camera will give."""
        np.array(frames).tofile(self.folder / "camera")
        self._shape = frames[0].shape
        self._camera = (
            f"filesrc location=camera ! rawvideoparse width={self._shape[1]}"
            f" height={self._shape[0]} format={'rgb' if frames[0].ndim == 3 else 'gray16-le'}"
        )

    def save(self, name: str, frames: list[Image]) -> None:
        self.film(frames)
        encoder = ENCODERS[Path(name).suffix]
        self._shell(f"gst-launch-1.0 {self._camera} ! {encoder} ! filesink location={name}")

    def launch(self, heading: str) -> str:
        """Plays a recipe's first launch line, and returns what it printed."""
        line = launch_lines_in(section(PAGE, heading))[0]
        filmed = line.replace("v4l2src", self._camera)
        return self._shell(filmed.replace("autovideosink", TO_SCREEN))

    def run_program(self, heading: str) -> str:
        command = r"^/usr/bin/python3 (\S+) (\S+)$"
        program, argument = re.findall(command, section(PAGE, heading), re.M)[0]
        return self._shell(shlex.join([sys.executable, "-B", str(ROOT / program), argument]))

    def _last_shown(self) -> Image:
        return np.fromfile(self.folder / "screen", np.uint8).reshape(-1, *self._shape)[-1]

    def watch(self, heading: str) -> Image:
        """The last frame that a recipe puts on the screen."""
        self.launch(heading)
        return self._last_shown()

    def open(self, name: str) -> Image:
        self._shell(f"gst-launch-1.0 filesrc location={name} ! pngdec ! videoconvert ! {TO_SCREEN}")
        return self._last_shown()
