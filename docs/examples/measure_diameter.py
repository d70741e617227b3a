# SPDX-License-Identifier: MIT
"""Fits a circle to each closed contour of a picture, in pixels: measure_diameter.py PICTURE"""

import sys

import numpy as np

from metas import array, play

if len(sys.argv) != 2:
    sys.exit(__doc__)

for fields in play(sys.argv[1], "relaxedge contours=true", "GstRelaxEdgeMeta"):
    contours, points = array(fields, "contours"), array(fields, "points")
    for first, count in contours[contours["closed"] == 1][["first_point", "n_points"]]:
        x, y = points[first : first + count].T.astype(float)
        # On a circle, x² + y² is linear in x and y.
        terms = np.column_stack([2 * x, 2 * y, np.ones(count)])
        cx, cy, _ = np.linalg.lstsq(terms, x**2 + y**2, rcond=None)[0]
        radii = np.hypot(x - cx, y - cy)
        print(f"diameter {2 * radii.mean():.2f} at {cx:.2f},{cy:.2f}, roughness {radii.std():.2f}")
