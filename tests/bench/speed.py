# SPDX-License-Identifier: MIT
"""The suite that measures time beside the peers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import cv2

import footage
import peers
from report import Setup, Table, figure, headlines, span
from scenes import Image
from timing import PEER_FRAMES, Reel, Timing, clip_reels

NOISE = 5  # levels; a clip that was scaled up has none of its own


@dataclass(frozen=True)
class Job:
    launch: str
    peer_name: str
    peer: Callable[[Image], object] | str  # a function of the luma, or a launch fragment

    def time_peer(self, reel: Reel, threads: int = 1) -> Timing:
        if isinstance(self.peer, str):
            return reel.stopwatch(self.peer, frames=PEER_FRAMES)
        return reel.opencv(self.peer, threads)


def _canny(luma: Image) -> object:
    return peers.CANNY([luma])


def _edge_drawing() -> Callable[[Image], object]:
    drawing = cv2.ximgproc.createEdgeDrawing()
    return lambda luma: drawing.detectEdges(luma)


FLATTENED = "flatten + blur + k-means"
KEY = "lbpsegment select=#00ff00 invert=true output=cutout"
JOBS = {
    "Edges": Job("relaxedge", "blur + Canny", _canny),
    "Edges, beside a Canny set for noise": Job(
        "relaxedge", "wide blur + Canny", lambda luma: peers.CANNY_FOR_NOISE([luma])
    ),
    "Edges, beside the stock element": Job("relaxedge", "`edgedetect`", peers.EDGEDETECT),
    "Outlines, in colour": Job("relaxedge evidence=outlines color=true", "blur + Canny", _canny),
    "Contours": Job("relaxedge contours=true", "Edge Drawing", _edge_drawing()),
    "4 surfaces": Job("lbpsegment", FLATTENED, peers.surfaces),
    "8 surfaces": Job("lbpsegment classes=8", FLATTENED, partial(peers.surfaces, classes=8)),
    "4 levels": Job("lbpsegment model=levels", "blur + k-means", peers.KMeans(4)),
    "Regions": Job("lbpsegment regions=true", "blur + k-means + components", peers.regions),
    "A green screen's cut-out": Job(KEY, f"`{peers.CHROMA_KEY}`", peers.CHROMA_KEY),
}
DEFAULTS = ("Edges", "4 surfaces")
HEADLINES = (*DEFAULTS, "Contours", "Regions")


def _reels(setup: Setup) -> Iterator[tuple[str, Reel]]:
    yield from clip_reels(setup).items()
    for name, source in footage.named(setup.clips, setup.seed).items():
        yield f"{name}, noise {NOISE}", Reel(setup, footage.with_noise(source, NOISE, setup.seed))


def _measure(reel: Reel) -> dict[str, tuple[Timing, Timing]]:
    """Our time and the peer's, for each job and for the defaults under other conditions."""
    times = {name: (reel.element(job.launch), job.time_peer(reel)) for name, job in JOBS.items()}
    for name in DEFAULTS:
        job, peer = JOBS[name], times[name][1]
        times[f"{name}, cold"] = reel.element(f"{job.launch} warm-start=false"), peer
        times[f"{name}, AVX2"] = reel.element(job.launch, simd="avx2"), peer
        times[f"{name}, baseline"] = reel.element(job.launch, simd="baseline"), peer
        times[f"{name}, two threads"] = reel.element(job.launch, 2), job.time_peer(reel, 2)
    return times


def against_peers(setup: Setup) -> Iterator[Table]:
    measured = {name: _measure(reel) for name, reel in _reels(setup)}
    columns = ["Ours, ms", "Slowest frame", "Peer, ms", "Times as fast"]
    each = Table("Ours (and the slowest frame) / the peer, ms at 1080p", ["Job", *measured])
    jobs = Table("Beside the peers, at 1080p", ["Job", "Peer", *columns])
    conditions = Table("The defaults under other conditions, at 1080p", ["Condition", *columns])
    summary = headlines()
    for name in next(iter(measured.values())):
        pairs = [times[name] for times in measured.values()]
        each.add(name, *(f"{ours} / {figure(peer.median)}" for ours, peer in pairs))
        own, theirs = (span(timing.median for timing in side) for side in zip(*pairs))
        lead = span((peer.median / ours.median for ours, peer in pairs), 1)
        cells = own, figure(max(ours.slowest for ours, _ in pairs)), theirs, lead
        if name in JOBS:
            jobs.add(name, JOBS[name].peer_name, *cells)
        else:
            conditions.add(name, *cells)
        if name in HEADLINES:
            summary.add(
                f"{name}, a frame at 1080p",
                f"{own} ms, {lead} times as fast",
                f"{JOBS[name].peer_name}: {theirs} ms",
            )
    yield from (each, jobs, conditions, summary)
