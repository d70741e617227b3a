# SPDX-License-Identifier: MIT
engine_sources += files('averager.c', 'gauge.c', 'noise.c', 'patches.c', 'builder.c', 'survey.c')
kernel_sources += files('scene_kernels.c')
