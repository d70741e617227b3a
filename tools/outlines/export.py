# SPDX-License-Identifier: MIT
"""Writes a net as C: the initialisers of the levels of src/edge/evidence/outlines/model.h."""

from __future__ import annotations

import textwrap

from torch import Tensor

from .engine import FILTER_HEADROOM, MIX_WEIGHT_ONE, NET_ONE
from .model import Filter, Level, Mix, Net


def _array(values: Tensor, one: float, bits: int = 16) -> str:
    numbers = ", ".join(str(int(value)) for value in (values.detach() * one).round().flatten())
    lines = textwrap.fill(numbers, 100, initial_indent=" " * 6, subsequent_indent=" " * 6)
    return f"    (const int{bits}_t[]){{\n{lines} }}"


def _mix(mix: Mix) -> str:
    outputs, inputs = mix.weights.shape
    weights, biases = _array(mix.weights, MIX_WEIGHT_ONE, 8), _array(mix.biases, NET_ONE)
    return f"{{ {outputs}, {inputs},\n{weights},\n{biases} }}"


def _filter(layer: Filter) -> str:
    weights = _array(layer.weights, 32768 / FILTER_HEADROOM)
    return f"{{\n{weights},\n{_array(layer.biases, NET_ONE / FILTER_HEADROOM)} }}"


def _level(level: Level) -> str:
    blocks = "".join(
        f"  {{ {_filter(block.filter)},\n  {_mix(block.mix)} }},\n"
        for block in level.down + level.up
    )
    return (
        f"{{\n  .entry = {_mix(level.entry)},\n"
        f"  .n_down = {len(level.down)},\n  .n_up = {len(level.up)},\n"
        f"  .blocks = (const NetBlock[]){{\n{blocks}  }},\n"
        f"  .exit = {_mix(level.exit)},\n}},\n"
    )


def as_c(net: Net, command: str) -> str:
    return (
        "/* SPDX-License-Identifier: MIT */\n"
        f"/* Made from generated scenes alone. Do not edit; run\n * {command} */\n"
    ) + "".join(map(_level, net.levels))
