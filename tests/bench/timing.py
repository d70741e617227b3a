# SPDX-License-Identifier: MIT
"""Times frames one by one. Each frame's time is its best over several runs, which leaves out what
else the machine was doing but keeps the frames that are slow by nature."""

from __future__ import annotations

import os
import resource
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike

import footage
from footage import Footage
from pipeline import playing, raw_caps
from report import Setup, figure
from scenes import Image, Size

FULL_HD = (1920, 1080)
STORED_FRAMES = 16  # played there and back, so that looping makes no cut
MAX_STORED_PIXELS = 140_000_000
PEER_FRAMES = 8  # the peers keep nothing from frame to frame, so a few tell their time
LAUNCH_LOOPS = 3  # gst-launch is timed as a whole, so it needs more frames
LARGE_BLOCK = 30 << 20  # bytes
LIBRARY = "library"


@dataclass(frozen=True)
class Timing:
    median: float  # milliseconds
    slowest: float

    @staticmethod
    def of(runs: ArrayLike) -> Timing:
        """Leaves out the first frame of each run, which allocates."""
        best = np.min(runs, axis=0)[1:]
        return Timing(float(np.median(best)), float(best.max()))

    def __str__(self) -> str:
        return f"{figure(self.median)} ({figure(self.slowest)})"


def ours(launch: str, threads: int = 1) -> str:
    """A launch fragment on so many threads. Its labels stay ids, and are not painted."""
    name, _, rest = launch.partition(" ")
    is_map = "output=" not in rest and "!" not in rest
    sink = " ! capsfilter caps=video/x-raw,format=GRAY8" if is_map else ""
    return f"{name} n-threads={threads} {rest}{sink}"


def _children_ms() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (usage.ru_utime + usage.ru_stime)


class Reel:
    """Footage of one size, in a file. Times are the processor's on one thread, else the clock's."""

    def __init__(self, setup: Setup, source: Footage, size: Size = FULL_HD) -> None:
        count = min(STORED_FRAMES, MAX_STORED_PIXELS // (size[0] * size[1]))
        self.size, self._setup = size, setup
        self._file = tempfile.NamedTemporaryFile()
        for frame in source(size, count):
            self._file.write(frame.tobytes())
        self._file.flush()
        self._order = [*range(count), *range(count - 2, 0, -1)]
        self._caps = raw_caps("I420", *size)
        self._timed: dict[tuple[object, ...], Timing] = {}

    def _frames(self) -> list[Image]:
        width, height = self.size
        stored = np.fromfile(self._file.name, np.uint8).reshape(-1, height * 3 // 2, width)
        return [stored[index] for index in self._order]

    def stopwatch(
        self,
        fragment: str,
        route: str = "I420",
        simd: str = "",
        wall: bool = False,
        frames: int = 0,
    ) -> Timing:
        """`route` is the format that the fragment is given, or LIBRARY."""
        key = (fragment, route, simd, wall, frames)
        if key not in self._timed:
            setup, count = self._setup, 1 + (frames or len(self._order))
            words = [self._file.name, *self.size, count, setup.runs, route, fragment]
            env = {**os.environ, "OPENCV_FOR_THREADS_NUM": "1"}
            if simd:
                env["RELAX_SIMD"] = simd
            said = subprocess.check_output([setup.stopwatch, *map(str, words)], env=env)
            times = np.array(said.split(), float).reshape(setup.runs, count, 2)
            self._timed[key] = Timing.of(times[..., int(wall)])
        return self._timed[key]

    def element(self, launch: str, threads: int = 1, simd: str = "") -> Timing:
        return self.stopwatch(ours(launch, threads), simd=simd, wall=threads > 1)

    def library(self, launch: str) -> Timing:
        return self.stopwatch(f"{launch} n-threads=1", LIBRARY)

    def python(self, launch: str) -> Timing:
        """From one NumPy array to another, through appsrc and appsink."""
        frames, runs = self._frames(), []
        for _ in range(self._setup.runs):
            with playing(ours(launch), None) as stream:
                runs.append(_costs(lambda frame: stream.process(frame, self._caps), frames))
        return Timing.of(runs)

    def opencv(self, function: Callable[[Image], object], threads: int = 1) -> Timing:
        """Of a function that is given the luma alone."""
        lumas = [footage.luma_of(frame) for frame in self._frames()[: 1 + PEER_FRAMES]]
        # Once it has freed a block this large, glibc keeps smaller ones for use again. Otherwise
        # the peer would pay for fresh pages in every frame.
        np.empty(LARGE_BLOCK, np.uint8)
        clock = time.perf_counter if threads > 1 else time.process_time
        cv2.setNumThreads(threads)
        runs = [_costs(function, lumas, clock) for _ in range(self._setup.runs)]
        cv2.setNumThreads(1)
        return Timing.of(runs)

    def gst_launch(self, launches: list[str]) -> list[float]:
        """The mean for a frame, less the start and the time to read the frames."""
        count = LAUNCH_LOOPS * len(self._order)

        def cost(folder: str, fragment: str, frames: int) -> float:
            source = f"multifilesrc location={folder}/%d loop=true num-buffers={frames}"
            line = f"gst-launch-1.0 -q {source} caps={self._caps} ! {fragment} ! fakesink"
            start = _children_ms()
            subprocess.run(shlex.split(line), check=True)
            return _children_ms() - start

        def mean(folder: str, fragment: str) -> float:
            whole, start = (
                min(cost(folder, fragment, frames) for _ in range(self._setup.runs))
                for frames in (1 + count, 1)
            )
            return (whole - start) / count

        with tempfile.TemporaryDirectory() as folder:
            for index, frame in enumerate(self._frames()):
                frame.tofile(Path(folder, str(index)))
            reading = mean(folder, "identity")
            return [mean(folder, ours(launch)) - reading for launch in launches]


def _costs(
    function: Callable[[Image], object],
    frames: list[Image],
    clock: Callable[[], float] = time.process_time,
) -> list[float]:
    costs = []
    for frame in frames:
        start = clock()
        function(frame)
        costs.append(1000 * (clock() - start))
    return costs


@cache
def clip_reels(setup: Setup) -> dict[str, Reel]:
    """At 1080p. The suites share them, and so time nothing twice."""
    sources = footage.named(setup.clips, setup.seed)
    return {name: Reel(setup, source) for name, source in sources.items()}
