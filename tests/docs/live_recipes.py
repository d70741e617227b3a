# SPDX-License-Identifier: MIT
"""Plays the lines of docs/cameras.md on a machine that keeps up, and counts the frames shown.

The clock is a test clock, which stands still while the element works.
"""

import re
import time
import unittest
from collections.abc import Callable

import gi

from manual import HANG_TIMEOUT, ROOT, launch_lines

gi.require_version("Gst", "1.0")
gi.require_version("GstCheck", "1.0")
from gi.repository import Gst, GstCheck  # noqa: E402

Gst.init([])

FRAMES = 20
RATE = 60
CAMERA = f"videotestsrc is-live=1 num-buffers={FRAMES} ! video/x-raw,framerate={RATE}/1 ! identity "
STAND_INS = (
    (r"^gst-launch-1.0 ", ""),
    (r"\bv4l2src\b[^!]*(?=! *image/jpeg)", CAMERA + "! jpegenc "),
    (r"\b(v4l2src|libcamerasrc|rtspsrc[^!]*! *decodebin)\b[^!]*", CAMERA),
    (r"\b(relaxedge|lbpsegment)\b", r"\1 name=element"),
    (r"\b(autovideosink|ximagesink)\b", "fakesink name=screen signal-handoffs=true sync=true"),
)


def count_shown(line: str, patience: float) -> int:
    """The next frame is taken when the element has done this one, or after `patience` seconds."""
    network_latency = re.search(r"\blatency=(\d+)", line)
    for pattern, replacement in STAND_INS:
        line = re.sub(pattern, replacement, line)
    pipeline, clock = Gst.parse_launch(line), GstCheck.TestClock.new()
    done: list[bool] = []
    shown: list[bool] = []

    def count(*_: object) -> Gst.PadProbeReturn:
        done.append(True)
        return Gst.PadProbeReturn.OK

    def wait_until(condition: Callable[[], bool], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not condition() and time.monotonic() < deadline:
            clock.process_next_clock_id()
            time.sleep(0.001)

    pipeline.get_by_name("element").srcpads[0].add_probe(Gst.PadProbeType.BUFFER, count)
    pipeline.get_by_name("screen").connect("handoff", lambda *_: shown.append(True))
    pipeline.use_clock(clock)
    if network_latency:
        pipeline.set_latency(int(network_latency[1]) * Gst.MSECOND)
    pipeline.set_state(Gst.State.PLAYING)
    for frame in range(FRAMES):
        clock.set_time((frame * Gst.SECOND + Gst.MSECOND) // RATE)
        wait_until(lambda: len(done) > frame, patience)
    clock.advance_time(Gst.SECOND)
    wait_until(lambda: bool(pipeline.get_bus().pop_filtered(Gst.MessageType.EOS)), HANG_TIMEOUT)
    pipeline.set_state(Gst.State.NULL)
    return len(shown)


class LiveRecipes(unittest.TestCase):
    def test_each_recipe_shows_every_frame(self) -> None:
        lines = [line for line in launch_lines(ROOT / "docs/cameras.md") if "nvargus" not in line]
        self.assertGreater(len(lines), 5)
        for line in lines:
            self.assertEqual(count_shown(line, HANG_TIMEOUT / FRAMES), FRAMES, line)

    def test_a_leaky_queue_behind_a_waiting_sink_does_not(self) -> None:
        line = (
            "v4l2src ! queue leaky=downstream max-size-buffers=1 ! relaxedge"
            " ! ximagesink processing-deadline=100000000"
        )
        self.assertLess(count_shown(line, 0.02), FRAMES / 2)


if __name__ == "__main__":
    unittest.main()
