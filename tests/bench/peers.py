# SPDX-License-Identifier: MIT
"""What a user would run instead."""

from __future__ import annotations

import itertools
import shutil
import subprocess
from collections.abc import Iterable

import cv2
import numpy as np

from pipeline import ROW_ALIGNMENT, Filter, element, has_element
from scenes import Image

EDGEDETECT = "videoconvert ! edgedetect mask=false"
KMEANS_ROUNDS = 10

cv2.setNumThreads(1)


def canny(blur: float, high: float) -> Filter:
    def detect(frames: Iterable[Image]) -> list[Image]:
        blurred = (cv2.GaussianBlur(frame, (0, 0), blur) for frame in frames)
        return [cv2.Canny(frame, high / 2, high, L2gradient=True) for frame in blurred]

    return detect


FIXED_CANNY = canny(2.5, 61)  # one setting that serves BSDS500 from noise 0 to 40
CANNY_GRID = [
    canny(*setting)
    for setting in itertools.product((0.7, 1, 1.5, 2, 2.8), (25, 40, 60, 90, 130, 190))
]


def edgedetect() -> Filter | None:
    """The stock element ignores strides, so it is given rows that need no padding."""

    def detect(frames: Iterable[Image]) -> list[Image]:
        given = list(frames)
        widened = (
            cv2.copyMakeBorder(f, 0, 0, 0, -f.shape[1] % ROW_ALIGNMENT, cv2.BORDER_REPLICATE)
            for f in given
        )
        found = element(f"{EDGEDETECT} ! videoconvert")(widened)
        return [edges[:, : frame.shape[1]] for edges, frame in zip(found, given)]

    return detect if has_element("edgedetect") else None


def hqdn3d(frames: list[Image], strength: int) -> list[Image] | None:
    if not shutil.which("ffmpeg"):
        return None
    height, width = frames[0].shape
    raw = "-f rawvideo -pix_fmt gray"
    denoise = f"hqdn3d=luma_spatial=4:luma_tmp={strength}"
    command = f"ffmpeg -v error {raw} -s {width}x{height} -i - -vf {denoise} {raw} -"
    output = subprocess.check_output(command.split(), input=np.array(frames).tobytes())
    return list(np.frombuffer(output, np.uint8).reshape(-1, height, width))


def kmeans(frame: Image, classes: int, blur: float = 0) -> Image:
    """Labels from dark to bright, so that ids do not swap between frames."""
    values = frame.astype(np.float32)
    if blur:
        values = cv2.GaussianBlur(values, (0, 0), blur)
    cv2.setRNGSeed(0)
    stop = (cv2.TERM_CRITERIA_MAX_ITER, KMEANS_ROUNDS, 0)
    _, labels, centres = cv2.kmeans(
        values.reshape(-1, 1), classes, None, stop, 1, cv2.KMEANS_PP_CENTERS
    )
    ranks = centres.ravel().argsort().argsort().astype(np.uint8)[labels]
    return ranks.reshape(frame.shape)
