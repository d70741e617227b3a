# SPDX-License-Identifier: MIT
"""Accuracy where the truth is known, and how whole lines are."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from boundary import Counts, Mask, thin
from scenes import Image

CRUMB = 20  # pixels; a smaller piece of line is a crumb


def outline(labels: Image) -> Mask:
    edges = np.zeros(labels.shape, bool)
    edges[:, :-1] |= labels[:, 1:] != labels[:, :-1]
    edges[:-1] |= labels[1:] != labels[:-1]
    return thin(edges)


def near(some: Mask, others: Mask) -> Mask:
    """Those of `some` that have one of `others` at their place or among their eight neighbours."""
    return some & (cv2.dilate(others.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0)


def within_a_pixel(found: Image, truth: Mask) -> Counts:
    edges = found > 0
    masks = near(edges, truth), edges, near(truth, edges), truth
    return Counts(*(np.count_nonzero(mask) for mask in masks))


def edge_f(found: Sequence[Image], truths: Sequence[Mask]) -> float:
    return sum(map(within_a_pixel, found, truths), Counts()).f


def crumbs(found: Sequence[Image]) -> float:
    """Percent of edge pixels that lie in crumbs."""
    pieces = (cv2.connectedComponentsWithStats(edges)[2] for edges in found)
    sizes = np.concatenate([stats[1:, cv2.CC_STAT_AREA] for stats in pieces])
    return float(100 * sizes[sizes < CRUMB].sum() / sizes.sum())


def loose_ends(found: Sequence[Image]) -> float:
    """Ends of lines for each thousand edge pixels."""
    lines = [thin(edges).view(np.uint8) for edges in found]
    ends = (line * cv2.boxFilter(line, -1, (3, 3), normalize=False) == 2 for line in lines)
    return 1000 * sum(map(np.count_nonzero, ends)) / sum(map(np.count_nonzero, lines))


def label_error(found: Sequence[Image], truths: Sequence[Image]) -> float:
    """Percent of pixels wrong under the best renaming of labels, one for all frames."""
    pairs = np.array(found, np.intp).ravel() * 256 + np.array(truths).ravel()
    confusion = np.bincount(pairs, minlength=256 * 256).reshape(256, 256)
    right = confusion[linear_sum_assignment(confusion, maximize=True)].sum()
    return float(100 * (1 - right / pairs.size))
