# SPDX-License-Identifier: MIT
"""What a suite is given, and the tables that it gives back."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

MISSING = "-"


@dataclass(frozen=True)
class Setup:
    stopwatch: Path
    clips: tuple[Path, ...]
    bsds: Path | None
    uded: Path | None
    seed: int
    runs: int


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


@dataclass
class Table:
    """The manual quotes a table by its header, and a row of it by its first cell."""

    title: str
    header: list[str]
    rows: list[list[str]] = field(default_factory=list)

    def add(self, *cells: str) -> None:
        self.rows.append(list(cells))

    def __str__(self) -> str:
        rule = ["---"] + ["--:"] * (len(self.header) - 1)
        lines = map(_line, (self.header, rule, *self.rows))
        return "\n".join([f"### {self.title}", "", *lines, ""])

    def write_into(self, page: Path) -> None:
        """Brings the rows that the page quotes up to date."""
        lines = page.read_text().split("\n")
        if _line(self.header) not in lines:
            return
        start = lines.index(_line(self.header))
        quoted = list(itertools.takewhile(lambda line: line.startswith("|"), lines[start:]))
        for (index, line), row in itertools.product(enumerate(quoted, start), self.rows):
            if line.startswith(_line(row[:1])):
                lines[index] = _line(row)
        page.write_text("\n".join(lines))


Suite = Callable[[Setup], Iterator[Table]]


def headlines() -> Table:
    """The README's table, to which several suites give rows."""
    return Table("Headlines", ["Measure", "Ours", "The alternative"])


def figure(value: float, decimals: int | None = None) -> str:
    """By default to two digits, and three decimals at most."""
    if decimals is None:
        decimals = min(3, max(0, 1 - math.floor(math.log10(value)))) if value > 0 else 0
    return f"{value:.{decimals}f}"


def span(values: Iterable[float], decimals: int | None = None) -> str:
    """From the least to the most."""
    ordered = sorted(values)
    ends = (figure(value, decimals) for value in ordered[:1] + ordered[-1:])
    return " to ".join(dict.fromkeys(ends)) or MISSING
