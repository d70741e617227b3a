# SPDX-License-Identifier: MIT
"""The suites that measure what a feature, a size, a format or a hard picture costs."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import median

import footage
from report import MISSING, Setup, Table, figure, span
from scenes import Size
from timing import FULL_HD, Reel, clip_reels, ours

ELEMENTS = ("relaxedge", "lbpsegment")
QUARTER = "roi=QUARTER"  # stands for the middle quarter of the frame
FEATURES = (
    "relaxedge color=true",
    "relaxedge evidence=outlines",
    "relaxedge contours=true",
    "relaxedge contours=true ! relaxexport",
    "relaxedge contours=true ! relaxexport format=svg",
    f"relaxedge {QUARTER}",
    "relaxedge max-blur=1",
    "relaxedge output=overlay",
    "relaxedge output=overlay line-width=3",
    "relaxedge output=lines",
    "lbpsegment color=true",
    "lbpsegment classes=32",
    "lbpsegment regions=true",
    "lbpsegment regions=true ! relaxexport",
    f"lbpsegment {QUARTER}",
    "lbpsegment output=matte",
    "lbpsegment output=cutout",
    "lbpsegment output=mean color=true",
)
SIZES = ((160, 120), (640, 360), FULL_HD, (3840, 2160), (7680, 4320))
# One of each kind of layout. GStreamer unpacks the last for us.
FORMATS = "I420 NV12 YUY2 P010_10LE GRAY16_LE RGB BGRx v210".split()
HARD_PRESSED = (
    "relaxedge",
    "relaxedge evidence=outlines",
    "relaxedge contours=true",
    "lbpsegment",
    "lbpsegment regions=true",
)


def _plain(launch: str) -> str:
    return launch.split()[0]


def _at(size: Size, launch: str) -> str:
    width, height = size
    corners = f"{width // 4},{height // 4} {3 * width // 4},{3 * height // 4}"
    return launch.replace(QUARTER, f'roi="{corners}"')


def _multiple(reel: Reel, launch: str) -> float:
    return reel.element(_at(reel.size, launch)).median / reel.element(_plain(launch)).median


def _first_reel(setup: Setup) -> Reel:
    return next(iter(clip_reels(setup).values()))


def features(setup: Setup) -> Iterator[Table]:
    table = Table(
        "Features at 1080p, as a multiple of the plain element",
        ["Feature", "Times the plain element", "Slowest frame, ms"],
    )
    reels = clip_reels(setup).values()
    for launch in FEATURES:
        slowest = max(reel.element(_at(FULL_HD, launch)).slowest for reel in reels)
        multiples = span((_multiple(reel, launch) for reel in reels), 2)
        table.add(f"`{launch}`", multiples, figure(slowest))
    yield table


def routes(setup: Setup) -> Iterator[Table]:
    reel, launches = _first_reel(setup), [*ELEMENTS, *FEATURES]
    sized = [_at(FULL_HD, launch) for launch in launches]
    times = {
        "`gst-launch-1.0`": dict(zip(launches, reel.gst_launch(sized))),
        "The C library": {
            launch: reel.library(one).median
            for launch, one in zip(launches, sized)
            if "relaxexport" not in launch
        },
        "Python": {launch: reel.python(one).median for launch, one in zip(launches, sized)},
    }
    each = Table("Features by route at 1080p, as a multiple of the plain element", ["", *times])
    for launch in FEATURES:
        each.add(
            f"`{launch}`",
            *(
                figure(route[launch] / route[_plain(launch)], 2) if launch in route else MISSING
                for route in times.values()
            ),
        )
    plain = Table("Routes, ms at 1080p", ["Route", *ELEMENTS])
    for name, route in times.items():
        plain.add(name, *(figure(route[element]) for element in ELEMENTS))
    yield from (each, plain)


def sizes(setup: Setup) -> Iterator[Table]:
    plain = Table("Sizes, ms", ["Size", *ELEMENTS])
    source = next(iter(footage.named(setup.clips, setup.seed).values()))
    multiples = []
    for size in SIZES:
        reel = _first_reel(setup) if size == FULL_HD else Reel(setup, source, size)
        plain.add(f"{size[0]}x{size[1]}", *(str(reel.element(element)) for element in ELEMENTS))
        multiples.append([figure(_multiple(reel, launch), 2) for launch in FEATURES])
    names = [row[0] for row in plain.rows]
    each = Table("Features by size, as a multiple of the plain element", ["", *names])
    for launch, *cells in zip(FEATURES, *multiples):
        each.add(f"`{launch}`", *cells)
    yield from (each, plain)


def formats(setup: Setup) -> Iterator[Table]:
    table, reel = Table("Formats, ms at 1080p", ["Format", *ELEMENTS]), _first_reel(setup)
    for name in FORMATS:
        table.add(name, *(str(reel.stopwatch(ours(element), name)) for element in ELEMENTS))
    yield table


def worst(setup: Setup) -> Iterator[Table]:
    clips = clip_reels(setup).values()
    typical = [median(reel.element(launch).median for reel in clips) for launch in HARD_PRESSED]
    table = Table(
        "Hard pictures at 1080p, as a multiple of the median clip",
        ["Picture", *(f"`{launch.split()[-1]}`" for launch in HARD_PRESSED)],
    )
    for name, source in footage.worst_cases(setup.seed).items():
        reel = Reel(setup, source)
        times = (reel.element(launch).median for launch in HARD_PRESSED)
        table.add(name, *(figure(time / usual, 1) for time, usual in zip(times, typical)))
    yield table
