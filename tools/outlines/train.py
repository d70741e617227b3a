# SPDX-License-Identifier: MIT
"""Generates scenes, trains the net of evidence=outlines on them, and writes its weights as C."""

from __future__ import annotations

import argparse
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .camera import Photograph, Viewer, photograph
from .dice import Dice
from .engine import Engine
from .export import as_c
from .model import Mix, Net
from .soap import Soap
from .textures import make_stock

PAIRS = 3  # in a batch
MOST_SHIFT = 7  # pairs of pixels, between the views of a pair
# Width and height. Between them they give each level of the net both odd and even sizes.
VIEW_SIZES = (256, 256), (272, 228), (244, 268), (264, 236), (212, 260)
RATE = 6e-3
WARMING_STEPS = 60
COOLING_SHARE = 2 / 3  # of the steps, over which the rate falls to nothing
SETTLING_AT = 0.94  # of the steps; after it, the other weights make up for the rounding of mixes
STEADINESS = 1.5  # the weight of shimmer in the loss
OUTLINE_WEIGHT = 2.0  # a missed outline costs this many times as much as a false one
STEPS_A_REPORT = 1000


class Batch(NamedTuple):
    """Pairs of views: in the second of each, the camera has moved."""

    features: Tensor
    outlines: Tensor
    shift: tuple[int, int]  # to the right and down, in samples of the outlines


def photographs(seed: int, count: int) -> list[Photograph]:
    stock = make_stock(Dice(seed, 0))
    return [photograph(Dice(seed, 1, index), stock) for index in range(count)]


def batches(seed: int, photos: Sequence[Photograph], engine: Engine) -> Iterator[Batch]:
    dice = Dice(seed, 2)
    viewer = Viewer(dice)
    while True:
        size = dice.pick(VIEW_SIZES)
        shift = dice.whole(0, MOST_SHIFT), dice.whole(0, MOST_SHIFT)
        chosen = [photos[dice.whole(0, len(photos) - 1)] for _ in range(PAIRS)]
        views = [view for photo in chosen for view in viewer.pair(photo, size, shift)]
        features = np.array([engine.features(view.frames) for view in views], order="C")
        outlines = np.array([view.outlines for view in views])
        yield Batch(torch.from_numpy(features), torch.from_numpy(outlines), shift)


def shimmer(log_odds: Tensor, shift: tuple[int, int]) -> Tensor:
    """How much the two views of each pair disagree: their symmetric divergence."""
    (x, y), (rows, columns) = shift, log_odds.shape[1:]
    before, after = log_odds[::2, y:, x:], log_odds[1::2, : rows - y, : columns - x]
    return ((before.sigmoid() - after.sigmoid()) * (before - after)).mean()


def train(net: Net, source: Iterator[Batch], steps: int, bfloat16: bool) -> None:
    layers = net.layers()
    optimisers = [Soap(part) for layer in layers for part in (layer.weights, layer.biases)]
    total = 0.0
    for step, (features, outlines, shift) in zip(range(1, steps + 1), source):
        with torch.autocast("cpu", enabled=bfloat16):
            log_odds = net(features)
        loss = functional.binary_cross_entropy_with_logits(
            log_odds, outlines, pos_weight=torch.tensor(OUTLINE_WEIGHT)
        )
        (loss + STEADINESS * shimmer(log_odds, shift)).backward()
        rate = RATE * min(step / WARMING_STEPS, 1, (1 - step / steps) / COOLING_SHARE)
        for optimiser in optimisers:
            if optimiser.parameter.requires_grad:
                optimiser.step(rate)
        for layer in layers:
            layer.constrain()
            if step == int(SETTLING_AT * steps) and isinstance(layer, Mix):
                layer.settle()

        total += loss.item()
        if step % STEPS_A_REPORT == 0:
            print(f"step {step}: loss {total / STEPS_A_REPORT:.4f}, {time.process_time():.0f} s")
            total = 0


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/train-outlines", description=__doc__)
    parser.add_argument("--library", type=Path, required=True, help="describe.c, built")
    parser.add_argument("--output", type=Path, required=True, help="the C file to write")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scenes", type=int, default=5000)
    parser.add_argument("--steps", type=int, default=11000)
    parser.add_argument("--bfloat16", action="store_true", help="faster; needs PyTorch 2")
    options = parser.parse_args()

    # With more threads, the order of the sums and so the weights would depend on their number.
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.manual_seed(options.seed)
    engine, net = Engine(options.library), Net()
    photos = photographs(options.seed, options.scenes)
    train(net, batches(options.seed, photos, engine), options.steps, options.bfloat16)
    recipe = f"--seed {options.seed} --scenes {options.scenes} --steps {options.steps}"
    recipe += " --bfloat16" if options.bfloat16 else ""
    options.output.write_text(as_c(net, f"{parser.prog} {recipe}"))


if __name__ == "__main__":
    main()
