# SPDX-License-Identifier: MIT
"""The engine, through fitting.c, and the file that holds its fitted constants."""

from __future__ import annotations

import ctypes
import re
from pathlib import Path

import numpy as np

from scenes import Image

MODEL_FILE = Path(__file__).resolve().parents[2] / "src/edge/model.c"
FIELD = re.compile(r"\.(\w+) = (-?[\d.e+-]+)f")
Model = dict[str, float]


def read_model() -> Model:
    return {name: float(value) for name, value in FIELD.findall(MODEL_FILE.read_text())}


def write_model(model: Model) -> None:
    def field(match: re.Match[str]) -> str:
        return f".{match[1]} = {float(f'{model.get(match[1], float(match[2])):.3g}')}f"

    MODEL_FILE.write_text(FIELD.sub(field, MODEL_FILE.read_text()))


def _address(array: Image) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


class Detector:
    def __init__(self, library: Path, evidence: int) -> None:
        self._evidence = evidence
        self._library = ctypes.CDLL(str(library))
        self._library.fitting_engine.restype = ctypes.c_void_p
        self._engines: dict[object, ctypes.c_void_p] = {}
        self.traced = ctypes.c_int64.in_dll(self._library, "n_traced")

    def use(self, model: Model) -> None:
        values = (ctypes.c_float * len(model)).in_dll(self._library, "rlx_edge_model")
        values[:] = list(model.values())

    def detect(self, picture: Image, sensitivity: float = 0.5, warm: bool = False) -> Image:
        key = picture.shape, sensitivity, warm
        if key not in self._engines:
            engine = self._library.fitting_engine(
                self._evidence, ctypes.c_double(sensitivity), warm
            )
            self._engines[key] = ctypes.c_void_p(engine)
        height, width = picture.shape[:2]
        edges = np.empty((height, width), np.uint8)
        depth = picture.size // edges.size
        if self._library.fitting_detect(
            self._engines[key], _address(picture), width, height, depth, _address(edges)
        ):
            raise RuntimeError("the engine refused a picture")
        return edges

    def forget(self) -> None:
        for engine in self._engines.values():
            self._library.relax_engine_reset(engine)

    def pair(self, edges: Image, truth: Image, offsets: Image, mark: int) -> int:
        spoilt = truth.copy()
        return self._library.fitting_pair(
            _address(edges), _address(spoilt), len(truth), _address(offsets), len(offsets), mark
        )
