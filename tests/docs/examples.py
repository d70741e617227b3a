# SPDX-License-Identifier: MIT
"""Runs the examples. The argument is the folder that the C ones were built in."""

import math
import re
import sys
import unittest
from pathlib import Path

from manual import ROOT, run

BUILT = Path(sys.argv.pop(1))
BALL_RADIUS = 19  # half way through its soft rim


class Examples(unittest.TestCase):
    def test_read_meta_sees_its_change_on_the_second_frame(self) -> None:
        lines = run([BUILT / "read_meta"]).splitlines()
        self.assertEqual([line.split()[0] for line in lines], ["2", "7", "7", "7"])
        # The left bar is the brightest: 75% white, which is 180 in limited range.
        self.assertEqual(lines[-1], "7 classes; the left bar is in class 6, of mean 180")

    def test_read_geometry_follows_and_outlines_the_ball(self) -> None:
        said = run([BUILT / "read_geometry"])
        frames = re.findall(
            r"region 1, age (\d+): \d+ pixels around (.+),(.+)\n"
            r"closed contour: \d+ points, the first at (.+),(.+)\n",
            said,
        )
        self.assertEqual([frame[0] for frame in frames], ["1", "2", "3"], said)
        for _, cx, cy, x, y in (map(float, frame) for frame in frames):
            self.assertAlmostEqual(math.hypot(x - cx, y - cy), BALL_RADIUS, delta=1)

    def test_labels_to_numpy_gets_each_frame(self) -> None:
        said = run([sys.executable, ROOT / "docs/examples/labels_to_numpy.py"])
        self.assertRegex(
            said, r"\A(shape \(240, 322\), ids \[0, 1, 2\], means \[\d+, \d+, \d+\]\n){3}\Z"
        )

    def test_library_outlines_the_square(self) -> None:
        rows = run([BUILT / "library"]).splitlines()
        self.assertEqual(rows[0], "." * 40)
        self.assertRegex(rows[10], r"^\.{9,10}#\.{18,20}#\.{9,10}$")
        self.assertEqual(sum("#" * 16 in row for row in rows), 2)


if __name__ == "__main__":
    unittest.main()
