# SPDX-License-Identifier: MIT
engine_sources += files(
  'census.c',
  'contours/contours.c',
  'contours/walk.c',
  'regions/background.c',
  'regions/blobs.c',
  'regions/contact.c',
  'regions/likeness.c',
  'regions/matching.c',
  'regions/outline.c',
  'regions/regions.c',
  'regions/runs.c',
  'regions/selection.c',
  'regions/tracks.c',
)
kernel_sources += files('regions/run_kernels.c')
