# SPDX-License-Identifier: MIT
"""The engine's own features, through describe.c."""

from __future__ import annotations

import ctypes
from pathlib import Path

import numpy as np

from .images import Image

# As in src/edge/evidence/outlines/.
N_FEATURES = 16
NET_CELL = 4
NET_ONE = 2048
MIX_WEIGHT_ONE = 64
FILTER_HEADROOM = 8


class Engine:
    def __init__(self, library: Path) -> None:
        self._describe = ctypes.CDLL(str(library.resolve())).describe
        self._describe.restype = ctypes.c_bool
        self._describe.argtypes = [
            np.ctypeslib.ndpointer(np.uint8, flags="C"),
            *[ctypes.c_int] * 4,
            np.ctypeslib.ndpointer(np.int16, flags="C"),
        ]

    def features(self, frames: Image) -> Image:
        """Of the last frame, by row of cells, column and feature."""
        rows, columns = (-(-side // NET_CELL) for side in frames.shape[1:3])
        described = np.empty((rows, N_FEATURES, columns), np.int16)
        if not self._describe(frames, *frames.shape, described):
            raise MemoryError
        return described.transpose(0, 2, 1) * np.float32(1 / NET_ONE)
