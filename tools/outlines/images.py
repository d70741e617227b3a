# SPDX-License-Identifier: MIT
"""Operations on images. Colour has its three planes first, so that a plane scales all of them."""

from __future__ import annotations

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]

SIDE = 288  # of a scene, in pixels


def blur(image: Image, sigma: float) -> Image:
    if image.ndim == 3:
        return np.stack([blur(plane, sigma) for plane in image])
    taps = 2 * math.ceil(2.2 * sigma) + 1
    return cv2.GaussianBlur(image, (taps, taps), sigma)


def halve(plane: Image) -> Image:
    """The mean of each 2x2 pixels. Both sides must be even."""
    return cv2.resize(plane, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def slopes(plane: Image) -> tuple[Image, Image]:
    """The differences between each pixel's neighbours, across and down."""
    across, down = (
        cv2.Sobel(plane, cv2.CV_32F, *order, ksize=1, borderType=cv2.BORDER_REPLICATE)
        for order in ((1, 0), (0, 1))
    )
    return across, down


def borders(labels: Image) -> Image:
    """A line along each change of label, whose cross-section adds up to about 1."""
    across, down = slopes(labels.astype(np.float32))
    return np.minimum(np.hypot(across != 0, down != 0, dtype=np.float32), 1.1) * 0.42


def standardised(plane: Image) -> Image:
    return ((plane - plane.mean()) / (plane.std() + 1e-6)).astype(np.float32)


def to_bytes(image: Image) -> Image:
    return np.clip(image + 0.5, 0, 255).astype(np.uint8)
