# SPDX-License-Identifier: MIT
"""The SOAP optimiser: Adam, in the principal axes of each matrix's recent gradients.

A small net learns in far fewer steps with it than with Adam alone.
"""

from __future__ import annotations

import torch
from torch import Tensor

MEAN_MEMORY = 0.95
SQUARE_MEMORY = 0.99
AXES_MEMORY = 0.98
STEPS_BETWEEN_AXES = 40
EARLY_STEPS = 10  # in which the axes change too fast to wait
WEIGHT_DECAY = 0.02


class Soap:
    """Moves one matrix against its gradient. A vector counts as a matrix of one column."""

    def __init__(self, parameter: Tensor) -> None:
        self.parameter, self.steps = parameter, 0
        self.matrix = parameter.detach().view(len(parameter), -1)
        self.mean, self.squares = torch.zeros_like(self.matrix), torch.zeros_like(self.matrix)
        self.scatters = [torch.zeros(side, side) for side in self.matrix.shape]
        self.axes = [torch.eye(side) for side in self.matrix.shape]

    def _turn_axes(self) -> None:
        axes = [torch.linalg.eigh(scatter.double())[1].float() for scatter in self.scatters]
        left, right = ((new.T @ old) ** 2 for new, old in zip(axes, self.axes))
        self.squares, self.axes = left @ self.squares @ right.T, axes

    def step(self, rate: float) -> None:
        gradient, self.parameter.grad = self.parameter.grad.view_as(self.matrix), None
        self.steps += 1
        self.scatters[0].addmm_(gradient, gradient.T, beta=AXES_MEMORY)
        self.scatters[1].addmm_(gradient.T, gradient, beta=AXES_MEMORY)
        if self.steps < EARLY_STEPS or self.steps % STEPS_BETWEEN_AXES == 0:
            self._turn_axes()

        left, right = self.axes
        self.mean.lerp_(gradient, 1 - MEAN_MEMORY)
        self.squares.lerp_((left.T @ gradient @ right).square_(), 1 - SQUARE_MEMORY)
        move = (left.T @ self.mean @ right).div_(self.squares.sqrt().add_(1e-9))
        unbiased = (1 - SQUARE_MEMORY**self.steps) ** 0.5 / (1 - MEAN_MEMORY**self.steps)
        kept = 1 - rate * WEIGHT_DECAY
        self.matrix.addmm_(left @ move, right.T, beta=kept, alpha=-rate * unbiased)
