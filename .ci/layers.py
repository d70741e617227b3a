# SPDX-License-Identifier: MIT
"""Fails if a file of the engine includes one from its own level of layers or a higher one."""

import re
import sys
from pathlib import Path

# From the bottom up. Layers on one level know nothing of each other.
LEVELS = ("base", "input", "scene", "analysis", "geometry", "edge segment", "render", "api")
LEVEL_OF = {layer: level for level, layers in enumerate(LEVELS) for layer in layers.split()}
SOURCES = Path(__file__).resolve().parents[1] / "src"

faults = [
    f"src/{path.relative_to(SOURCES)} may not include from {included}/"
    for path in sorted(SOURCES.rglob("*.[ch]"))
    for layer in path.relative_to(SOURCES).parts[:1]
    for included in re.findall(r'#include "(\w+)/', path.read_text())
    if included != layer and LEVEL_OF[included] >= LEVEL_OF[layer]
]
sys.exit("\n".join(faults) or None)
