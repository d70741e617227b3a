engine_sources += files(
  'chains.c', 'dictionary.c', 'differences.c', 'edges.c', 'evidence.c', 'field.c', 'maps.c',
  'salience.c', 'tuning.c',
)
kernel_sources += files(
  'chain_kernels.c', 'seed_kernels.c', 'field_kernels.c', 'map_kernels.c', 'salience_kernels.c',
)
