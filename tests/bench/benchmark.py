# SPDX-License-Identifier: MIT
"""Measures the plugin beside the installed peers, and prints Markdown tables."""

from __future__ import annotations

import argparse
import os
import platform
import re
import tempfile
from pathlib import Path

import cv2

import accuracy
import speed
import steadiness
from pipeline import GSTREAMER_VERSION
from report import Setup, Suite

SUITES: dict[str, Suite] = {
    "peers": speed.against_peers,
    "settings": speed.settings,
    "formats": speed.formats,
    "matrix": speed.matrix,
    "sizes": speed.sizes,
    "routes": speed.routes,
    "worst": speed.worst,
    "circle": accuracy.circle,
    "photographs": accuracy.photographs,
    "video": steadiness.video,
    "flicker": steadiness.flicker,
}


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = f"{model[1] if model else platform.machine()}, {speed.CORES} cores"
    return f"{processor}; {GSTREAMER_VERSION}; OpenCV {cv2.__version__}."


def existing(name: str) -> Path:
    if not Path(name).exists():
        raise argparse.ArgumentTypeError(f"{name} does not exist")
    return Path(name)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument(
        "suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)}; default: all but matrix"
    )
    parser.add_argument(
        "--clip", type=existing, action="append", default=[], help="use this video; may be repeated"
    )
    parser.add_argument(
        "--bsds", type=existing, help="a folder of BSDS500 images, such as data/images/val"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--runs", type=int, default=3, help="runs of which each frame's best time counts"
    )
    args = parser.parse_args()
    if unknown := set(args.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")
    if "photographs" in args.suites and not args.bsds:
        parser.error("photographs needs --bsds")

    print(describe_machine(), end="\n\n")
    with tempfile.TemporaryDirectory() as scratch:
        stopwatch = Path(os.environ["RELAX_BUILD"], "tests/bench/stopwatch")
        setup = Setup(stopwatch, Path(scratch), args.clip, args.bsds, args.seed, args.runs)
        for name in args.suites or [name for name in SUITES if name != "matrix"]:
            for table in SUITES[name](setup):
                print(table, flush=True)


if __name__ == "__main__":
    main()
