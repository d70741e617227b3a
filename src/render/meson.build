# SPDX-License-Identifier: MIT
engine_sources += files('output.c', 'painter.c', 'palette.c')
kernel_sources += files('paint_kernels.c')
