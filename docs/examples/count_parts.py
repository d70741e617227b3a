# SPDX-License-Identifier: MIT
"""Counts the things that pass through a video: count_parts.py VIDEO"""

import sys

from metas import array, play

SETTLED_AGE = 3  # frames; what is gone sooner was a glint

if len(sys.argv) != 2:
    sys.exit(__doc__)

ids: set[int] = set()
for fields in play(sys.argv[1], "lbpsegment classes=2 regions=true", "GstLbpSegmentMeta"):
    regions = array(fields, "regions")
    ids.update(regions["id"][regions["age"] >= SETTLED_AGE])
print(len(ids), "parts")
