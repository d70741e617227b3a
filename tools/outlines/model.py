# SPDX-License-Identifier: MIT
"""The U-net in floating point. src/edge/evidence/outlines/net.c is its twin in integers.

Tensors are indexed by picture, row, column and channel.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from .engine import FILTER_HEADROOM, MIX_WEIGHT_ONE, N_FEATURES, NET_ONE


class Plan(NamedTuple):
    channels: int
    blocks_down: int
    blocks_up: int


# Each level has a quarter of the cells of the one before, so width is cheap in the later ones.
PLANS = Plan(24, 1, 2), Plan(32, 2, 1), Plan(48, 2, 1), Plan(48, 2, 1), Plan(32, 1, 0)
QUARTERS = 4  # of a cell; each gets its own log-odds
LOG_ODDS_GAIN = 2
TYPICAL_FEATURE = 2.5

# What the engine's integers can hold.
MOST_MIX_INPUT = 255 * MIX_WEIGHT_ONE / NET_ONE
MOST_ACTIVATION = 32767 / NET_ONE
MOST_FILTER_SUM = FILTER_HEADROOM - 1  # of the sizes of a channel's weights; its bias has the rest


class Layer:
    def __init__(self, outputs: int, terms: int) -> None:
        bound = terms**-0.5
        self.weights = torch.empty(outputs, terms).uniform_(-bound, bound).requires_grad_()
        self.biases = torch.zeros(outputs, requires_grad=True)


class Mix(Layer):
    def __call__(self, x: Tensor) -> Tensor:
        x = functional.hardtanh(x, 0, MOST_MIX_INPUT)
        return functional.linear(x, self.weights, self.biases)

    def constrain(self) -> None:
        self.weights.detach().clamp_(-1, 1)

    def settle(self) -> None:
        """Rounds the weights as the engine needs them, for good."""
        self.weights.requires_grad_(False).mul_(MIX_WEIGHT_ONE).round_().div_(MIX_WEIGHT_ONE)


class Filter(Layer):
    def __call__(self, x: Tensor) -> Tensor:
        kernels = self.weights.view(-1, 1, 3, 3)
        y = functional.conv2d(x.permute(0, 3, 1, 2), kernels, self.biases, 1, 1, 1, len(kernels))
        return y.permute(0, 2, 3, 1).abs()

    def constrain(self) -> None:
        self.weights.detach().renorm_(1, 0, MOST_FILTER_SUM)


class Block:
    def __init__(self, channels: int) -> None:
        self.filter, self.mix = Filter(channels, 9), Mix(channels, channels)

    def __call__(self, x: Tensor) -> Tensor:
        return functional.hardtanh(x + self.mix(self.filter(x)), -MOST_ACTIVATION, MOST_ACTIVATION)


class Level:
    def __init__(self, plan: Plan, inputs: int, outputs: int) -> None:
        self.entry = Mix(plan.channels, inputs)
        self.down = [Block(plan.channels) for _ in range(plan.blocks_down)]
        self.up = [Block(plan.channels) for _ in range(plan.blocks_up)]
        self.exit = Mix(outputs, plan.channels)

    def layers(self) -> Iterator[Mix | Filter]:
        yield self.entry
        for block in self.down + self.up:
            yield block.filter
            yield block.mix
        yield self.exit


@functools.cache
def _resampler(inputs: int, outputs: int, step: float) -> Tensor:
    """A tent two samples of the coarser side wide, at every `step` inputs. End samples repeat.

    Steps of 2, 1 and 1/2 give the weights 1 3 3 1, 1 2 1 and 1 3.
    """
    places = torch.arange(-2, inputs + 2)
    centres = (torch.arange(outputs)[:, None] + 0.5) * step - 0.5
    tents = (1 - (places - centres).abs() / (2 if step >= 1 else 1)).clamp(min=0)
    matrix = torch.zeros(outputs, inputs).index_add_(1, places.clamp(0, inputs - 1), tents)
    return matrix / matrix.sum(1, keepdim=True)


def resample(x: Tensor, rows: int, columns: int, step: float) -> Tensor:
    pictures, height, width, channels = x.shape
    x = torch.bmm(_resampler(height, rows, step).expand(pictures, -1, -1), x.flatten(2))
    across = _resampler(width, columns, step).expand(pictures * rows, -1, -1)
    return torch.bmm(across, x.view(-1, width, channels)).view(pictures, rows, columns, channels)


class Net:
    def __init__(self) -> None:
        finer = [plan.channels for plan in PLANS[:-1]]
        self.levels = [
            Level(*sizes) for sizes in zip(PLANS, [N_FEATURES, *finer], [QUARTERS, *finer])
        ]
        with torch.no_grad():
            first = self.levels[0]
            first.entry.biases -= TYPICAL_FEATURE * first.entry.weights.sum(1)
            first.exit.biases -= 1  # outlines are rare

    def layers(self) -> list[Mix | Filter]:
        return [layer for level in self.levels for layer in level.layers()]

    def _result(self, x: Tensor, depth: int) -> Tensor:
        level, (rows, columns) = self.levels[depth], x.shape[1:3]
        x = level.entry(x)
        for block in level.down:
            x = block(x)
        if depth + 1 < len(self.levels):
            halved = resample(x.relu(), (rows + 1) // 2, (columns + 1) // 2, 2)
            x = x + resample(self._result(halved, depth + 1), rows, columns, 0.5)
        for block in level.up:
            x = block(x)
        return level.exit(x)

    def __call__(self, features: Tensor) -> Tensor:
        """Log-odds, by picture, row and column, at twice the size of the features."""
        pictures, rows, columns, _ = features.shape
        quarters = self._result(features, 0).float().view(pictures, rows, columns, 2, 2)
        x = quarters.transpose(2, 3).reshape(pictures, 2 * rows, 2 * columns)
        down, across = (_resampler(side, side, 1) for side in x.shape[1:])
        with torch.autocast("cpu", enabled=False):
            return LOG_ODDS_GAIN * down @ x @ across.T
