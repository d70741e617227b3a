# SPDX-License-Identifier: MIT
"""Times frames one by one. Each frame's time is its best over several runs, which leaves out what
else the machine was doing but keeps the frames that are slow by nature."""

from __future__ import annotations

import os
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from footage import Footage, luma_of
from report import Setup
from scenes import Image, Size

FULL_HD = (1920, 1080)
FRAMES = 40  # timed, after the first, which allocates
STORED_FRAMES = 21  # played there and back
MAX_STORED_PIXELS = 200_000_000


@dataclass(frozen=True)
class Timing:
    median: float  # milliseconds
    slowest: float

    @staticmethod
    def of(runs: Sequence[Sequence[float]]) -> Timing:
        best = np.min(runs, axis=0)[1:]
        return Timing(float(np.median(best)), float(best.max()))

    def __str__(self) -> str:
        decimals = 3 if self.median < 0.5 else 2 if self.median < 10 else 1
        return f"{self.median:.{decimals}f} ({self.slowest:.{decimals}f})"


class Reel:
    """Footage of one size, in a file for the stopwatch."""

    def __init__(self, setup: Setup, footage: Footage, size: Size) -> None:
        count = min(STORED_FRAMES, MAX_STORED_PIXELS // (size[0] * size[1]))
        self.setup, self.size, self.path = setup, size, setup.scratch / "reel.i420"
        frames = np.array(list(footage(size, count)))
        frames.tofile(self.path)
        self.lumas = [luma_of(frame) for frame in frames]

    def time(
        self, subject: str, pixels: str = "I420", simd: str = "", wall: bool = False
    ) -> Timing:
        """`subject` is a pipeline fragment, or the C library's `edges` or `segments`."""
        command = [self.setup.stopwatch, self.path, *self.size, pixels, FRAMES + 1, subject]
        env = {
            **os.environ,
            "OPENCV_FOR_THREADS_NUM": "1",
            **({"RELAX_SIMD": simd} if simd else {}),
        }
        runs = [
            subprocess.check_output([str(part) for part in command], env=env)
            for _ in range(self.setup.runs)
        ]
        return Timing.of([[float(line.split()[wall]) for line in run.splitlines()] for run in runs])

    def time_call(self, function: Callable[[Image], object], frames: int = STORED_FRAMES) -> Timing:
        """Processor time of a Python function on the luma alone."""

        def cost(luma: Image) -> float:
            start = time.process_time()
            function(luma)
            return 1000 * (time.process_time() - start)

        lumas = self.lumas + self.lumas[-2:0:-1]
        return Timing.of([[cost(luma) for luma in lumas[:frames]] for _ in range(self.setup.runs)])


@contextmanager
def reel(setup: Setup, footage: Footage, size: Size = FULL_HD) -> Iterator[Reel]:
    loaded = Reel(setup, footage, size)
    try:
        yield loaded
    finally:
        loaded.path.unlink()
