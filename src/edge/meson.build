# SPDX-License-Identifier: MIT
engine_sources += files(
  'edges.c',
  'evidence/differences.c',
  'evidence/evidence.c',
  'evidence/outlines/features.c',
  'evidence/outlines/model.c',
  'evidence/outlines/net.c',
  'evidence/outlines/outlines.c',
  'evidence/salience.c',
  'evidence/tuning.c',
  'maps.c',
  'relax/chains.c',
  'relax/dictionary.c',
  'relax/field.c',
)
kernel_sources += files(
  'evidence/outlines/feature_kernels.c',
  'evidence/outlines/tensor_kernels.c',
  'evidence/salience_kernels.c',
  'evidence/seed_kernels.c',
  'map_kernels.c',
  'relax/chain_kernels.c',
  'relax/field_kernels.c',
)
