/* SPDX-License-Identifier: MIT */
#include "edge/chains/trace_kernels.h"

#include "base/simd/vector.h"

/* The offset of the candidate that follows, or 0. */
VECTOR_INLINE ptrdiff_t
next_step (const Route *route, const uint8_t *here)
{
  unsigned open = 0;

#pragma GCC unroll 3
  for (int step = 0; step < AHEAD_STEPS; step++) {
    if (may_follow (route->followers, step, here[route->offsets[step]]))
      return route->offsets[step];
  }
  /* Most chains end here, so the rest are tried without a branch each. */
#pragma GCC unroll 7
  for (int step = AHEAD_STEPS; step < N_STEPS; step++)
    open |= (unsigned) may_follow (route->followers, step, here[route->offsets[step]]) << step;
  return open ? route->offsets[__builtin_ctz (open)] : 0;
}

/* Lists and removes the candidates that follow a place, and returns the list's new end. */
VECTOR_INLINE int32_t *
walk (const Route routes[N_SECTORS], bool sides, uint8_t *map, int32_t place, int32_t *list)
{
  const int32_t *const end = list + LONGEST_CHAIN / 2 - 1;
  uint8_t *here = map + (place >> PLACE_SHIFT);
  unsigned sector = place & (N_SECTORS - 1);

  for (ptrdiff_t step; list < end && (step = next_step (&routes[sector], here));) {
    here += step;
    sector = (*here ^ (routes[sector].followers.reversed >> (*here & 31) & 1) *
                          (sides ? 0 : SECTOR_REVERSED)) &
             (N_SECTORS - 1);
    *here = 0;
    *list++ = (int32_t) (here - map) << PLACE_SHIFT | (int32_t) sector;
  }
  return list;
}

VECTOR_INLINE Tip
tip_at (int32_t place, int stride, int top)
{
  const int at = place >> PLACE_SHIFT;

  return (Tip){ (int16_t) (at % stride), (int16_t) (top + at / stride), place & (N_SECTORS - 1) };
}

/* Returns whether the tip is within a step of another band. */
VECTOR_INLINE bool
list_at_seams (FragmentList lists[N_SIDES], Band rows, Fragment *fragment, Tip tip)
{
  const bool at_top = tip.y < rows.first + LONGEST_STEP,
             at_bottom = tip.y >= rows.end - LONGEST_STEP;

  lists[SIDE_TOP].fragments[lists[SIDE_TOP].count] = fragment;
  lists[SIDE_TOP].count += at_top;
  lists[SIDE_BOTTOM].fragments[lists[SIDE_BOTTOM].count] = fragment;
  lists[SIDE_BOTTOM].count += at_bottom;
  return at_top | at_bottom;
}

static __attribute__ ((noinline)) void
trace_from (const Routes *routes, const Strip *strip, const ByteMap *candidates, int32_t at,
    int32_t *places, BandChains *chains)
{
  const int32_t anchor = at << PLACE_SHIFT | (candidates->data[at] & (N_SECTORS - 1));
  const int stride = (int) candidates->stride;
  int32_t *const first = places + chains->n_points, *end;
  Fragment *fragment = &chains->fragments[chains->n_fragments];
  int count;
  bool is_kept;

  candidates->data[at] = 0;
  *first = anchor;
  end = routes->sides ? walk (routes->backwards, true, candidates->data, anchor, first + 1)
                      : walk (routes->backwards, false, candidates->data, anchor, first + 1);
  for (int32_t *low = first, *high = end - 1; low < high; low++, high--) {
    const int32_t swapped = *low;

    *low = *high;
    *high = swapped;
  }
  end = routes->sides ? walk (routes->forwards, true, candidates->data, anchor, end)
                      : walk (routes->forwards, false, candidates->data, anchor, end);
  count = (int) (end - first);
  if (chains->n_points + count > chains->most_points ||
      chains->n_fragments == chains->most_fragments)
    return;
  *fragment = (Fragment){ .band = chains,
    .first = chains->n_points,
    .count = count,
    .head = tip_at (*first, stride, strip->top),
    .tail = tip_at (end[-1], stride, strip->top) };
  is_kept = count >= SHORTEST_CHAIN;
  is_kept |= list_at_seams (chains->entering, chains->rows, fragment, fragment->head);
  is_kept |= list_at_seams (chains->leaving, chains->rows, fragment, fragment->tail);
  chains->n_fragments += is_kept;
  chains->n_points += is_kept * count;
}

static void
trace (const Routes *routes, const Strip *strip, const ByteMap *candidates, int32_t *places,
    BandChains *chains)
{
  _Static_assert(CANDIDATE_ANCHOR == 0x80, "anchors are found by their sign");

  for (Span span = { 0 }; next_span (&strip->blocks, 0, &span);) {
    for (int y = strip->rows.first; y < strip->rows.end; y++) {
      const int32_t row = (y - strip->top) * (int32_t) candidates->stride;
      const uint8_t *codes = candidates->data + row;

      for (int x = span.first; x < span.end; x += LANES_8) {
        const uint64_t within = span.end - x < LANES_8 ? UINT32_MAX : UINT64_MAX;

        for (uint64_t anchors = mask_bits_8 ((VecI8) load_u8 (codes + x) < 0) & within; anchors;
             anchors &= anchors - 1) {
          if (codes[x + __builtin_ctzll (anchors)])
            trace_from (
                routes, strip, candidates, row + x + __builtin_ctzll (anchors), places, chains);
        }
      }
    }
    for (int y = strip->rows.first; y < strip->rows.end; y++) {
      uint8_t *codes = byte_row (candidates, y - strip->top);

      for (int x = span.first; x < span.end; x += BLOCK_WIDTH)
        memset (codes + x, 0, BLOCK_WIDTH);
    }
  }
}

const TraceKernels ISA_NAME (rlx_trace_kernels) = { .trace = trace };
