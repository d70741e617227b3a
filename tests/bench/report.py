# SPDX-License-Identifier: MIT
"""What a suite is given, and the tables that it gives back."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

MISSING = "-"


@dataclass(frozen=True)
class Setup:
    stopwatch: Path
    scratch: Path
    clips: list[Path]
    bsds: Path | None
    seed: int
    runs: int


@dataclass
class Table:
    title: str
    note: str
    header: list[str]
    rows: list[list[str]] = field(default_factory=list)

    def add(self, *cells: str) -> None:
        self.rows.append(list(cells))

    def __str__(self) -> str:
        rule = ["---"] + ["--:"] * (len(self.header) - 1)
        lines = [f"| {' | '.join(cells)} |" for cells in (self.header, rule, *self.rows)]
        return "\n".join([f"### {self.title}", "", self.note, "", *lines, ""])


Suite = Callable[[Setup], Iterator[Table]]


def figure(value: float | None, decimals: int = 2) -> str:
    return MISSING if value is None else f"{value:.{decimals}f}"
