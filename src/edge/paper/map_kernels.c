/* SPDX-License-Identifier: MIT */
#include "edge/paper/map_kernels.h"

#include "base/simd/vector.h"

static int
count_edges (const uint8_t *probability, int count)
{
  const int batch = UINT8_MAX * LANES_8; /* that a byte can count */
  int n_edges = 0;

  for (int first = 0; first < count; first += batch) {
    VecU8 counts = { 0 };

    for (int i = first; i < min_int (first + batch, count); i += LANES_8)
      counts -= (VecU8) (load_u8 (probability + i) >= EDGE_FROM);
    for (int lane = 0; lane < LANES_8; lane++)
      n_edges += counts[lane];
  }
  return n_edges;
}

static void
show_edges (const uint8_t *probability, const uint8_t *labels, int width, uint8_t *map)
{
  for (int x = 0; x < width; x += LANES_8) {
    const VecU8 is_edge = (VecU8) (load_u8 (probability + x) >= EDGE_FROM);

    store_u8 (map + x, labels ? is_edge & (load_u8 (labels + x) + 1) : is_edge);
  }
}

const MapKernels ISA_NAME (
    rlx_map_kernels) = { .count_edges = count_edges, .show_edges = show_edges };
