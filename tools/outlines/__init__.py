# SPDX-License-Identifier: MIT
"""Makes the weights of evidence=outlines from generated scenes. See docs/outlines.md."""
