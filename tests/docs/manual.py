# SPDX-License-Identifier: MIT
"""What the tests of the manual share."""

import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Seconds. It only catches a hang.
HANG_TIMEOUT = 120


def launch_lines_in(text: str) -> list[str]:
    joined = text.replace("\\\n", " ")
    return re.findall(r"^[^`\n]*?(gst-launch-1\.0 .*!.*)$", joined, re.MULTILINE)


def launch_lines(*pages: Path) -> Iterator[str]:
    for page in pages:
        yield from launch_lines_in(page.read_text())


def section(page: str, heading: str) -> str:
    return (ROOT / "docs" / page).read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]


def run(command: Sequence[str | Path], folder: str | None = None) -> str:
    """Returns what the command printed. It must succeed without complaint."""
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=HANG_TIMEOUT
    )
    said = done.stdout + done.stderr
    if done.returncode or "WARNING" in said or "CRITICAL" in said:
        raise AssertionError(f"{command} ended with {done.returncode}:\n{said}")
    return done.stdout
