# SPDX-License-Identifier: MIT
"""Measures the plugin beside its peers, and prints Markdown tables. docs/figures.md has the
methods."""

from __future__ import annotations

import argparse
import os
import platform
import re
import sys
import time
from pathlib import Path

import cv2

import accuracy
import costs
import photographs
import shimmer
import speed
import studio
import things
from pipeline import GSTREAMER_VERSION
from report import Setup, Suite

ROOT = Path(__file__).resolve().parents[2]
PAGES = (ROOT / "README.md", ROOT / "docs/figures.md")
SUITES: dict[str, Suite] = {
    "peers": speed.against_peers,
    "features": costs.features,
    "routes": costs.routes,
    "sizes": costs.sizes,
    "formats": costs.formats,
    "worst": costs.worst,
    "shimmer": shimmer.shimmer,
    "photographs": photographs.photographs,
    "video": accuracy.video,
    "shading": accuracy.shading,
    "things": things.things,
    "key": studio.key,
    "focus": studio.focus,
    "circle": accuracy.circle,
}


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"
    return f"{processor}; {GSTREAMER_VERSION}; OpenCV {cv2.__version__}."


def existing(name: str) -> Path:
    if not Path(name).exists():
        raise argparse.ArgumentTypeError(f"{name} does not exist")
    return Path(name)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)}; default: all")
    add("--clip", type=existing, action="append", default=[], help="a video; may be repeated")
    add("--bsds", type=existing, help="a folder of BSDS500 images, such as data/images/val")
    add("--uded", type=existing, help="a folder of UDED images, to go with --bsds")
    add("--seed", type=int, default=1)
    add("--runs", type=int, default=2, help="runs of which each frame's best time counts")
    add("--write", action="store_true", help="put the results in the README and docs/figures.md")
    args = parser.parse_args()
    if unknown := set(args.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")
    if ("photographs" in args.suites or args.uded) and not args.bsds:
        parser.error("photographs needs --bsds")
    if args.runs < 1:
        parser.error("--runs must be 1 or more")
    return args


def main() -> None:
    args = parse_arguments()
    print(describe_machine(), end="\n\n")
    stopwatch = Path(os.environ["RELAX_BUILD"], "tests/bench/stopwatch")
    setup = Setup(stopwatch, tuple(args.clip), args.bsds, args.uded, args.seed, args.runs)
    for name in args.suites or SUITES:
        start = time.monotonic()
        for table in SUITES[name](setup):
            print(table, flush=True)
            for page in PAGES if args.write else ():
                table.write_into(page)
        print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
