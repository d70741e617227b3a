engine_sources += files(
  'classes.c',
  'cluster.c',
  'exposure.c',
  'histogram.c',
  'identity.c',
  'labeller.c',
  'likelihood.c',
  'matching.c',
  'sampler.c',
  'segmenter.c',
  'solver.c',
)
kernel_sources += files(
  'belief_kernels.c',
  'cluster_kernels.c',
  'evidence_kernels.c',
  'shortlist_kernels.c',
)
