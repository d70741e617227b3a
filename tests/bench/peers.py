# SPDX-License-Identifier: MIT
"""What an expert would run instead."""

from __future__ import annotations

import itertools
import math
import subprocess
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from pipeline import Filter
from scenes import Image

EDGEDETECT = "videoconvert ! edgedetect mask=false"
CHROMA_KEY = "alpha method=green"
BISECTIONS = 9
KMEANS_BLUR = 1.5  # pixels
KMEANS_ROUNDS = 10
KMEANS_SAMPLE = 8192  # about this many pixels are clustered
LIGHT_SHRINK = 8  # the light is found in a picture this many times smaller
LIGHT_REACH = 24  # and blurred over this share of its width
LEVELS = np.arange(256)

cv2.setNumThreads(1)


def canny(blur: float, high: float) -> Filter:
    def detect(frames: Iterable[Image]) -> list[Image]:
        blurred = (cv2.GaussianBlur(frame, (0, 0), blur) for frame in frames)
        return [cv2.Canny(frame, high / 2, high, L2gradient=True) for frame in blurred]

    return detect


# The best of eight settings on BSDS500, on UDED, and on the mean of the two.
CANNY_FOR_BSDS, CANNY_FOR_UDED, CANNY = canny(2, 70), canny(1, 80), canny(1.4, 90)
CANNY_FOR_NOISE = canny(2.5, 61)  # the one setting that serves BSDS500 from noise 0 to 40
CANNY_GRID = [
    canny(*setting)
    for setting in itertools.product((0.7, 1, 1.5, 2, 2.8), (25, 40, 60, 90, 130, 190))
]


def canny_as_dense(frames: Sequence[Image], found: Sequence[Image]) -> list[Image]:
    """With about as many edge pixels as `found`, so that drawing less gains nothing."""
    some = slice(None, len(frames) // 3, -len(frames) // 6)
    wanted = np.count_nonzero(found[some])
    too_many, too_few = 2.0, 400.0  # thresholds
    for _ in range(BISECTIONS):
        high = math.sqrt(too_many * too_few)
        if np.count_nonzero(canny(2, high)(frames[some])) > wanted:
            too_many = high
        else:
            too_few = high
    return canny(2, high)(frames)


def hqdn3d(frames: Sequence[Image], strength: int = 30) -> list[Image]:
    """ffmpeg's denoiser. Its default strength over time is 6."""
    height, width = frames[0].shape
    raw = "-f rawvideo -pix_fmt gray"
    denoise = f"hqdn3d=luma_spatial=4:luma_tmp={strength}"
    command = f"ffmpeg -v error {raw} -s {width}x{height} -i - -vf {denoise} {raw} -"
    output = subprocess.check_output(command.split(), input=np.array(frames).tobytes())
    return list(np.frombuffer(output, np.uint8).reshape(-1, height, width))


def flattened(frame: Image) -> Image:
    """Divided by a very blurred copy."""
    height, width = frame.shape
    small = cv2.resize(frame, (width // LIGHT_SHRINK, height // LIGHT_SHRINK))
    light = cv2.GaussianBlur(small, (0, 0), small.shape[1] / LIGHT_REACH)
    return cv2.divide(frame, cv2.resize(light, (width, height)), scale=128)


class KMeans:
    """Blurs, clusters a sample of the pixels and looks the rest up. Ids go from dark to bright.

    With `warm`, each frame starts from the classes of the last."""

    def __init__(self, classes: int, blur: float = KMEANS_BLUR, warm: bool = False) -> None:
        self._classes, self._blur, self._warm = classes, blur, warm
        self._lookup: Image | None = None

    def __call__(self, frame: Image) -> Image:
        smooth = cv2.GaussianBlur(frame, (0, 0), self._blur)
        step = max(1, round(np.sqrt(frame.size / KMEANS_SAMPLE)))
        sample = smooth[::step, ::step].reshape(-1, 1)
        start, flags = None, cv2.KMEANS_PP_CENTERS
        if self._warm and self._lookup is not None:
            start, flags = self._lookup[sample].astype(np.int32), cv2.KMEANS_USE_INITIAL_LABELS
        cv2.setRNGSeed(0)
        stop = (cv2.TERM_CRITERIA_MAX_ITER, KMEANS_ROUNDS, 0)
        found = cv2.kmeans(sample.astype(np.float32), self._classes, start, stop, 1, flags)
        centres = np.sort(found[2].ravel())
        self._lookup = np.digitize(LEVELS, (centres[1:] + centres[:-1]) / 2).astype(np.uint8)
        return cv2.LUT(smooth, self._lookup)


def surfaces(frame: Image, classes: int = 4) -> Image:
    return KMeans(classes)(flattened(frame))


def regions(frame: Image) -> object:
    """The connected parts of one class."""
    return cv2.connectedComponentsWithStats((KMeans(4)(frame) == 0).view(np.uint8))
