/* SPDX-License-Identifier: MIT */
#include "edge/chains/trace_kernels.h"

#include "base/simd/vector.h"

/* A move is a step's offset, shifted over the candidate that it leads to. */
#define MOVE_SHIFT 8

/* The first of some steps that is open; or else the last of those ahead, or 0. Which that is, is a
 * matter of chance, so it is chosen without a branch. */
VECTOR_INLINE ptrdiff_t
choose_move (const Route *route, const uint8_t *here, int first, int end)
{
  ptrdiff_t chosen = 0;

#pragma GCC unroll 7
  for (int step = end - 1; step >= first; step--) {
    const ptrdiff_t offset = route->offsets[step];
    const uint8_t code = here[offset];
    ptrdiff_t move = offset * (1 << MOVE_SHIFT) + code;

    /* Or the compiler would put off the sum until a branch needs it. */
    __asm__("" : "+r"(move));
    chosen = __builtin_expect_with_probability (
                 may_follow (route->followers, step, code) || step == AHEAD_STEPS - 1, 1, 0.5)
                 ? move
                 : chosen;
  }
  return chosen;
}

/* 0 at the end of a chain. */
static __attribute__ ((noinline)) ptrdiff_t
move_aside (const Route *route, const uint8_t *here)
{
  return choose_move (route, here, AHEAD_STEPS, N_STEPS);
}

/* Lists and removes the candidates that follow a place, and returns the list's new end. */
VECTOR_INLINE int32_t *
walk (const Route routes[N_SECTORS], bool sides, uint8_t *map, int32_t place, int32_t *list)
{
  const int32_t *const end = list + LONGEST_CHAIN / 2 - 1;
  uint8_t *here = map + (place >> PLACE_SHIFT);
  size_t sector = place & (N_SECTORS - 1);

  while (list < end) {
    const Route *route = &routes[sector];
    ptrdiff_t move = choose_move (route, here, 0, AHEAD_STEPS);

    if (!may_follow (route->followers, 0, (uint8_t) move) && !(move = move_aside (route, here)))
      break;
    here += move >> MOVE_SHIFT;
    sector = ((size_t) move ^
                 (route->followers.reversed >> (move & 31) & 1) * (sides ? 0 : SECTOR_REVERSED)) &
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

/* A bit for each in a block's row. */
VECTOR_INLINE uint32_t
anchors_at (const uint8_t *codes)
{
  uint32_t anchors = 0;

  _Static_assert(CANDIDATE_ANCHOR == 0x80, "anchors are found by their sign");
  for (int x = 0; x < BLOCK_WIDTH; x += LANES_8)
    anchors |= (uint32_t) mask_bits_8 ((VecI8) load_u8 (codes + x) < 0) << x;
  return anchors;
}

static void
trace (const Routes *routes, const Strip *strip, const ByteMap *candidates, int32_t *places,
    BandChains *chains)
{
  const ByteMap map = *candidates; /* a copy that the stores cannot alias */
  const Band rows = { strip->rows.first - strip->top, strip->rows.end - strip->top };

  for (Span span = { 0 }; next_span (&strip->blocks, 0, &span);) {
    for (int row = rows.first; row < rows.end; row++) {
      const uint8_t *const end = byte_row (&map, row) + span.end;

      for (const uint8_t *codes = byte_row (&map, row) + span.first; codes < end;
           codes += BLOCK_WIDTH) {
        /* A chain takes many of the anchors beside its first. */
        for (uint32_t anchors; (anchors = anchors_at (codes));)
          trace_from (routes, strip, candidates,
              (int32_t) (codes - map.data) + __builtin_ctz (anchors), places, chains);
      }
    }
    for (int x = span.first; x < span.end; x += BLOCK_WIDTH) {
#pragma GCC unroll 4
      for (int row = rows.first; row < rows.end; row++)
        memset (byte_row (&map, row) + x, 0, BLOCK_WIDTH);
    }
  }
}

const TraceKernels ISA_NAME (rlx_trace_kernels) = { .trace = trace };
