# SPDX-License-Identifier: MIT
engine_sources += files(
  'builder.c',
  'camera.c',
  'carrier.c',
  'change.c',
  'frame_statistics.c',
  'gain.c',
  'intake.c',
  'mirror.c',
  'motion.c',
  'noise.c',
  'noise_map.c',
  'patches.c',
  'prediction.c',
  'pyramid.c',
  'roi.c',
  'subjects.c',
  'temporal_filter.c',
  'validity.c',
)
kernel_sources += files(
  'carry_kernels.c',
  'filter_kernels.c',
  'motion_kernels.c',
  'noise_kernels.c',
  'picture_kernels.c',
)
