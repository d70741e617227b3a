# SPDX-License-Identifier: MIT
"""Runs the launch lines of the manual and of the elements' own documentation.

Screens, cameras and input files are replaced by stand-ins, and endless sources are cut short.
"""

import re
import shlex
import tempfile
import unittest

from manual import ROOT, launch_lines, run

FRAMES = "num-buffers=3"
CLIP = "stand-in.avi"
NO_STAND_IN = re.compile(r"\b(rtspsrc|nvarguscamerasrc)\b")
STAND_INS = (
    (r"\b(v4l2src|libcamerasrc)\b[^!]*! *image/jpeg", "videotestsrc ! jpegenc ! image/jpeg"),
    (r"\b(v4l2src|libcamerasrc)\b[^!]*", "videotestsrc "),
    (r"\bvideotestsrc\b(?![^!]*num-buffers)", f"videotestsrc {FRAMES}"),
    (r"\bfilesrc location=\S+", f"filesrc location={CLIP}"),
    (r"\b(autovideosink|ximagesink|appsink)\b", "fakesink"),
    (r" \| .*", ""),
)


def with_stand_ins(line: str) -> list[str]:
    for pattern, replacement in STAND_INS:
        line = re.sub(pattern, replacement, line)
    return shlex.split(line, comments=True)


class LaunchLines(unittest.TestCase):
    def test_each_line_that_needs_no_hardware_plays(self) -> None:
        pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("gst/*.c")]
        lines = [line for line in launch_lines(*pages) if not NO_STAND_IN.search(line)]
        self.assertGreater(len(lines), 10)
        with tempfile.TemporaryDirectory() as folder:
            record = f"gst-launch-1.0 videotestsrc ! jpegenc ! avimux ! filesink location={CLIP}"
            run(with_stand_ins(record), folder)
            for line in lines:
                with self.subTest(line):
                    run(with_stand_ins(line), folder)


if __name__ == "__main__":
    unittest.main()
