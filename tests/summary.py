# SPDX-License-Identifier: MIT
"""Counts the test cases in Meson's JSON log. Meson's own summary counts programs."""

import json
import re
import sys
from pathlib import Path


def main(log: Path) -> None:
    passed = failed = 0
    for line in log.read_text().splitlines():
        program = json.loads(line)
        good = len(re.findall(r"^ok\b(?!.*# SKIP)", program["stdout"], re.MULTILINE))
        bad = len(re.findall(r"^not ok\b", program["stdout"], re.MULTILINE))
        # A program that prints no TAP is one case, and so is a crash or a timeout.
        passed += good or program["result"] == "OK"
        failed += bad or program["result"] not in ("OK", "SKIP")
    print(f"{passed} passed, {failed} failed")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
