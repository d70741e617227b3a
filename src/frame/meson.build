engine_sources += files(
  'arena.c', 'averager.c', 'frame.c', 'gauge.c', 'noise.c', 'patches.c', 'plane.c', 'survey.c',
  'team.c',
)
kernel_sources += files('frame_kernels.c')
