engine_sources += files('averager.c', 'gauge.c', 'noise.c', 'patches.c', 'scene.c', 'survey.c')
kernel_sources += files('scene_kernels.c')
