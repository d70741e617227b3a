# SPDX-License-Identifier: MIT
engine_sources += files(
  'belief/labeller.c',
  'belief/likelihood.c',
  'belief/solver.c',
  'classes/classes.c',
  'classes/cluster.c',
  'classes/histogram.c',
  'classes/identity.c',
  'classes/matching.c',
  'classes/sampler.c',
  'segmenter.c',
)
kernel_sources += files(
  'belief/belief_kernels.c',
  'belief/evidence_kernels.c',
  'belief/shortlist_kernels.c',
  'classes/cluster_kernels.c',
)
