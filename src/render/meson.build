# SPDX-License-Identifier: MIT
engine_sources += files(
  'inks.c',
  'key.c',
  'marks.c',
  'nib.c',
  'output.c',
  'painter.c',
  'palette.c',
  'recipes.c',
  'transfer.c',
)
kernel_sources += files('fit_kernels.c', 'matte_kernels.c', 'paint_kernels.c', 'stroke_kernels.c')
