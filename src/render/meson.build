# SPDX-License-Identifier: MIT
engine_sources += files('inks.c', 'marks.c', 'output.c', 'painter.c', 'palette.c', 'transfer.c')
kernel_sources += files('paint_kernels.c')
