# SPDX-License-Identifier: MIT
"""The suites that measure time."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial

import footage
import peers
from footage import Footage
from pipeline import has_element, playing
from report import MISSING, Setup, Table
from timing import FRAMES, Reel, reel

ELEMENTS = {"relaxedge": "edges", "lbpsegment": "segments"}  # and the library's names for them
OUTPUTS = {
    "relaxedge": ("edges", "probability", "labels", "overlay", "mask", "passthrough"),
    "lbpsegment": ("labels", "confidence", "overlay", "mean", "passthrough"),
}
# One of each layout; the others differ only in the order of their bytes or planes.
FORMATS = (
    "GRAY8 GRAY16_LE GRAY16_BE I420 NV12 NV16 Y42B Y444 YUY2 P010_10LE I420_10LE RGB BGRx".split()
)
SIZES = ((320, 240), (1280, 720), (1920, 1080), (3840, 2160), (7680, 4320))
UNIT = "Milliseconds of processor time for a frame on one thread: the median (and the slowest)."
ONE_STILL = "warm-start=false"
KMEANS_FRAMES = 2
CORES = len(os.sched_getaffinity(0))


def ours(element: str, options: str = "", threads: int = 1) -> str:
    sink = "" if "output=" in options else " ! capsfilter caps=video/x-raw,format=GRAY8"
    return f"{element} n-threads={threads} {options}{sink}"


def both(loaded: Reel, options: str = "", pixels: str = "I420", simd: str = "") -> list[str]:
    return [str(loaded.time(ours(element, options), pixels, simd)) for element in ELEMENTS]


def all_footage(setup: Setup) -> dict[str, Footage]:
    """The user's clips, or else generated scenes."""
    named: dict[str, Footage] = {
        clip.name: partial(footage.from_clip, clip) for clip in setup.clips
    }
    return named or {
        f"{motion}, noise {noise}": partial(footage.generated, motion, noise, setup.seed)
        for motion, noise in (("objects", 5), ("still", 5), ("pan", 5), ("cuts", 20))
    }


def typical(setup: Setup) -> tuple[str, Footage]:
    return next(iter(all_footage(setup).items()))


def against_peers(setup: Setup) -> Iterator[Table]:
    note = f"1080p I420. {UNIT} Cold is `{ONE_STILL}`."
    edges = Table(
        "Edges beside the peers",
        note,
        ["Footage", "relaxedge", "cold", "edgedetect", "blur + Canny"],
    )
    labels = Table(
        "Four classes beside k-means", note, ["Footage", "lbpsegment", "cold", "cv2.kmeans"]
    )
    for name, source in all_footage(setup).items():
        with reel(setup, source) as loaded:
            warm, cold = both(loaded), both(loaded, ONE_STILL)
            stock = loaded.time(peers.EDGEDETECT) if has_element("edgedetect") else MISSING
            canny = loaded.time_call(lambda luma: peers.FIXED_CANNY([luma]))
            kmeans = loaded.time_call(partial(peers.kmeans, classes=4), KMEANS_FRAMES)
        edges.add(name, warm[0], cold[0], str(stock), str(canny))
        labels.add(name, warm[1], cold[1], f"{kmeans.median:.0f}")
    yield from (edges, labels)


def _table(setup: Setup, title: str, header: list[str], size: str = "1080p") -> Table:
    return Table(title, f"{typical(setup)[0]}; {size}. {UNIT}", header)


def settings(setup: Setup) -> Iterator[Table]:
    outputs = _table(setup, "Output modes", ["`output`", *ELEMENTS])
    classes = _table(setup, "Classes", ["`classes`", "warm", "cold", "`color=true`"])
    with reel(setup, typical(setup)[1]) as loaded:
        for output in dict.fromkeys(sum(OUTPUTS.values(), ())):
            outputs.add(
                output,
                *(
                    str(loaded.time(ours(element, f"output={output}")))
                    if output in offered
                    else MISSING
                    for element, offered in OUTPUTS.items()
                ),
            )
        yield outputs
        for count in (2, 4, 8, 16, 32):
            variants = (f"classes={count} {extra}" for extra in ("", ONE_STILL, "color=true"))
            classes.add(
                str(count), *(str(loaded.time(ours("lbpsegment", variant))) for variant in variants)
            )
        yield classes


def formats(setup: Setup) -> Iterator[Table]:
    variants = {"": "", " in colour": "color=true", " overlay": "output=overlay"}
    table = _table(
        setup,
        "Input formats",
        ["Format", *(element + name for element in ELEMENTS for name in variants)],
    )
    with reel(setup, typical(setup)[1]) as loaded:
        for pixels in FORMATS:
            table.add(
                pixels,
                *(
                    str(loaded.time(ours(element, options), pixels))
                    for element in ELEMENTS
                    for options in variants.values()
                ),
            )
    yield table


def matrix(setup: Setup) -> Iterator[Table]:
    chosen = (SIZES[0], SIZES[2], SIZES[3])
    table = Table(
        "Every format with every output",
        f"{typical(setup)[0]}; one thread. The median time over that of I420 to GRAY8: for I420,"
        " and for the slowest format.",
        ["Element", "`output`", *(f"{width}x{height}" for width, height in chosen)],
    )
    cells: dict[tuple[str, str], list[str]] = {}
    for size in chosen:
        with reel(setup, typical(setup)[1], size) as loaded:
            for element, outputs in OUTPUTS.items():
                plain = loaded.time(ours(element)).median
                for output in outputs:
                    subject = ours(element, f"output={output}")
                    ratios = {name: loaded.time(subject, name).median / plain for name in FORMATS}
                    slowest = max(ratios, key=ratios.__getitem__)
                    cells.setdefault((element, output), []).append(
                        f"{ratios['I420']:.2f}; {slowest} {ratios[slowest]:.2f}"
                    )
    for names, row in cells.items():
        table.add(*names, *row)
    yield table


def sizes(setup: Setup) -> Iterator[Table]:
    columns = ("", ", ns a pixel", f", {CORES} cores")
    table = _table(
        setup,
        "Sizes and threads",
        ["Size", *(element + column for element in ELEMENTS for column in columns)],
        "I420",
    )
    table.note += " With all cores (`n-threads=0`), time is by the clock."
    for width, height in SIZES:
        cells = []
        with reel(setup, typical(setup)[1], (width, height)) as loaded:
            for element in ELEMENTS:
                single = loaded.time(ours(element))
                threaded = loaded.time(ours(element, threads=0), wall=True)
                cells += [
                    str(single),
                    f"{single.median * 1e6 / (width * height):.2f}",
                    str(threaded),
                ]
        table.add(f"{width}x{height}", *cells)
    yield table


def _through_python(loaded: Reel, element: str) -> str:
    with playing(ours(element)) as stream:
        return str(loaded.time_call(stream.process, FRAMES))


def routes(setup: Setup) -> Iterator[Table]:
    table = _table(setup, "Instruction sets and routes", ["", *ELEMENTS])
    table.note += " A cap above the processor's own set changes nothing."
    with reel(setup, typical(setup)[1]) as loaded:
        for simd in ("avx512", "avx2", "baseline"):
            table.add(f"`RELAX_SIMD={simd}`", *both(loaded, simd=simd))
        table.add("C library", *(str(loaded.time(kind)) for kind in ELEMENTS.values()))
        table.add(
            "Python, NumPy in and out", *(_through_python(loaded, element) for element in ELEMENTS)
        )
    yield table


def worst(setup: Setup) -> Iterator[Table]:
    table = Table("The worst pictures", f"1080p I420. {UNIT}", ["Picture", *ELEMENTS])
    for name, source in [typical(setup), *footage.worst_cases(setup.seed).items()]:
        with reel(setup, source) as loaded:
            table.add(name, *both(loaded))
    yield table
