# SPDX-License-Identifier: MIT
"""Accuracy and steadiness, where the truth is known."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from boundary import Counts, Mask, thin
from scenes import Image


def outline(labels: Image) -> Mask:
    edges = np.zeros(labels.shape, bool)
    edges[:, :-1] |= labels[:, 1:] != labels[:, :-1]
    edges[:-1] |= labels[1:] != labels[:-1]
    return thin(edges)


def _near(some: Mask, others: Mask) -> int:
    return int((some & (cv2.dilate(others.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0)).sum())


def edge_f(found: Sequence[Image], truths: Sequence[Mask]) -> float:
    """F when a pixel counts if the other map has one there or among its eight neighbours."""
    total = Counts()
    for image, truth in zip(found, truths):
        edges = image > 0
        total += Counts(
            _near(edges, truth), int(edges.sum()), _near(truth, edges), int(truth.sum())
        )
    return total.f


def edge_flicker(found: Sequence[Image], where: Mask | bool = True) -> float | None:
    """Of the pixels that are edges in either of two successive frames, the percent in only one."""
    maps = (np.array(found) > 0) & where
    either = (maps[1:] | maps[:-1]).sum()
    return float(100 * (maps[1:] ^ maps[:-1]).sum() / either) if either else None


def label_error(found: Sequence[Image], truths: Sequence[Image]) -> float:
    """Percent of pixels wrong under the best renaming of labels, one for all frames."""
    pairs = np.array(found, np.intp).ravel() * 256 + np.array(truths).ravel()
    confusion = np.bincount(pairs, minlength=256 * 256).reshape(256, 256)
    right = confusion[linear_sum_assignment(confusion, maximize=True)].sum()
    return float(100 * (1 - right / pairs.size))


def label_flicker(found: Sequence[Image], where: Mask | bool = True) -> float:
    """Percent of pixels whose label differs from the frame before."""
    return float(100 * np.mean(np.diff(np.array(found), axis=0) != 0, where=where))
