/* SPDX-License-Identifier: MIT */
#include "edge/maps.h"

bool
rlx_next_span (const Plane *tiles, int tile_y, Span *span)
{
  const int16_t *marked = plane_row (tiles, tile_y);
  int tile = span->end / TILE_WIDTH;

  while (tile < tiles->width && !marked[tile])
    tile++;
  span->first = tile * TILE_WIDTH;
  while (tile < tiles->width && marked[tile])
    tile++;
  span->end = tile * TILE_WIDTH;
  return span->first < span->end;
}

bool
rlx_any_marked (const Plane *tiles, int tile_y)
{
  Span span = { 0 };

  return tile_y >= 0 && tile_y < tiles->height && rlx_next_span (tiles, tile_y, &span);
}
