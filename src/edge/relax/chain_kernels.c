/* SPDX-License-Identifier: MIT */
#include "edge/relax/chain_kernels.h"

#include "base/simd/lists.h"
#include "edge/vectors.h"

#define MASK_BITS 64

static int32_t *
find (const ChainBand *band, int32_t place, int width, int32_t *found)
{
  const uint8_t *seeds = band->seeds + place;
  uint8_t *probability = band->probability + place;

  for (int x = 0; x < width; x += MASK_BITS) {
    uint64_t unsettled = 0;

    /* The tile below is likely to be due too. Prefetching past the map is harmless. */
    __builtin_prefetch (
        (const void *) ((uintptr_t) seeds + (uintptr_t) (x + TILE_HEIGHT * band->stride)));

#pragma GCC unroll 4
    for (int lane = 0; lane < MASK_BITS; lane += LANES_8) {
      const VecU8 value = load_u8 (seeds + x + lane) & SEED_PROBABILITY;

      store_u8 (probability + x + lane, value);
      unsettled |= mask_bits_8 (is_unsettled (value)) << lane;
    }
    if (width - x < MASK_BITS)
      unsettled &= (UINT64_C (1) << (width - x)) - 1;
    found = append_bits (found, unsettled, place + x);
  }
  return found;
}

VECTOR_INLINE int32_t
load_word (const uint8_t *from)
{
  int32_t word;

  memcpy (&word, from, sizeof word);
  return word;
}

/* The seeds of the 3x3 window around each place, in reading order. */
VECTOR_INLINE void
gather_windows (const ChainBand *band, const int32_t *places, VecI32 window[NEIGHBOURS + 1])
{
#pragma GCC unroll 3
  for (int row = 0; row < 3; row++) {
    const uint8_t *corner = band->seeds + (row - 1) * band->stride - 1;
#define GATHER_WORD(lane) load_word (corner + places[lane])
    const VecI32 words = { EACH_LANE_32 (GATHER_WORD) };

#pragma GCC unroll 3
    for (int column = 0; column < 3; column++)
      window[3 * row + column] = words >> 8 * column & 0xff;
  }
}

/* No setting has more than three marks, so a pixel in a crowd hears the three strongest. */
VECTOR_INLINE void
thin_out_crowds (VecI32 seeds[NEIGHBOURS])
{
  VecI32 count = { 0 };

#pragma GCC unroll 8
  for (int i = 0; i < NEIGHBOURS; i++)
    count -= seeds[i] > SEED_LABEL;
  while (mask_bits_32 (count > MAX_MARKS)) {
    const VecI32 crowded = count > MAX_MARKS;
    VecI32 least = splat_i32 (INT32_MAX), weakest = { 0 };

#pragma GCC unroll 8
    for (int i = 0; i < NEIGHBOURS; i++) {
      const VecI32 weaker = (seeds[i] > SEED_LABEL) & ((seeds[i] & SEED_PROBABILITY) < least);

      least = select_i32 (weaker, seeds[i] & SEED_PROBABILITY, least);
      weakest = select_i32 (weaker, splat_i32 (i), weakest);
    }
#pragma GCC unroll 8
    for (int i = 0; i < NEIGHBOURS; i++)
      seeds[i] &= ~(crowded & (weakest == i));
    count += crowded;
  }
}

/* Until its support is looked up, an entry's first column of support holds its key: its label less
 * one in the lowest byte, and its neighbours' marks in the other three. */
VECTOR_INLINE void
look_up_support (const ChainTables *tables, ChainList list, int n, int first)
{
  for (int at = first; at < list.count; at++) {
    const int32_t key = list.against[1][at];

#pragma GCC unroll 7
    for (int subset = 1; subset < 1 << n; subset++) {
      int marks[MAX_MARKS] = { NO_MARK, NO_MARK, NO_MARK }, n_marks = 0;

#pragma GCC unroll 3
      for (int i = 0; i < n; i++) {
        if (subset >> i & 1)
          marks[n_marks++] = key >> 8 * (i + 1) & 0xff;
      }
      memcpy (&list.against[subset][at],
          &tables->against[tables->setting[marks[2]][marks[0]][marks[1]]][key & SEED_LABEL],
          sizeof (float));
    }
  }
}

static void
enlist (ChainBand *band, int32_t *found, int count)
{
  const VecI32 lanes = { EACH_LANE_32 (LANE_SAME) };
  const int first[N_LISTS] = { band->lists[LIST_OF_TWO].count, band->lists[LIST_OF_THREE].count };

  store_i32 (found + count, (VecI32){ 0 });
  for (int at = 0; at < count; at += LANES_32) {
    /* Neighbours are held relative to the place, a form that Clang 14 can compile with -g. */
    const VecI32 place = load_i32 (found + at), blank = band->blank - place;
    VecI32 window[NEIGHBOURS + 1], seeds[NEIGHBOURS], heard[MAX_MARKS] = { blank, blank, blank };
    VecI32 marks = splat_i32 (NO_MARK * 0x010101);

    gather_windows (band, found + at, window);
#pragma GCC unroll 8
    for (int i = 0; i < NEIGHBOURS; i++)
      seeds[i] = window[i + (i >= NEIGHBOURS / 2)];
    thin_out_crowds (seeds);
    /* Each candidate goes to the front, so taking them backwards leaves the marks rising. */
#pragma GCC unroll 8
    for (int i = NEIGHBOURS - 1; i >= 0; i--) {
      const VecI32 present = seeds[i] > SEED_LABEL;

      marks = select_i32 (present,
          (marks & 0xffff) << 8 | mark_of (i, RELAX_EDGE_RIGHT) | (seeds[i] & SEED_LABEL), marks);
      heard[2] = select_i32 (present, heard[1], heard[2]);
      heard[1] = select_i32 (present, heard[0], heard[1]);
      heard[0] = select_i32 (
          present, splat_i32 (neighbour_dy (i) * band->stride + neighbour_dx (i)), heard[0]);
    }
#pragma GCC unroll 2
    for (int n = 2; n <= MAX_MARKS; n++) {
      ChainList *list = &band->lists[n == 2 ? LIST_OF_TWO : LIST_OF_THREE];
      const unsigned chosen =
          mask_bits_32 ((lanes < count - at) & (n == 2 ? heard[2] == blank : heard[2] != blank));
      const VecI32 centre = window[NEIGHBOURS / 2];
      const int end = list->count;

      store_compressed (list->place + end, place, chosen);
      store_compressed (list->probability + end, centre & SEED_PROBABILITY, chosen);
      store_compressed (list->against[1] + end, marks << 8 | (centre & SEED_LABEL), chosen);
#pragma GCC unroll 3
      for (int i = 0; i < n; i++)
        store_compressed (list->neighbour[i] + end, place + heard[i], chosen);
      list->count = end + count_bits (chosen);
    }
  }
  look_up_support (band->tables, band->lists[LIST_OF_TWO], 2, first[LIST_OF_TWO]);
  look_up_support (band->tables, band->lists[LIST_OF_THREE], 3, first[LIST_OF_THREE]);
}

VECTOR_INLINE VecF32
gather (const uint8_t *probability, const int32_t *places)
{
#define GATHER_LANE(lane) probability[places[lane]]
  return __builtin_convertvector((VecI32){ EACH_LANE_32 (GATHER_LANE) }, VecF32);
#undef GATHER_LANE
}

/* Equations 3 to 5. A candidate has one edge label, so the only settings with any weight are those
 * made of a subset of its candidate neighbours, and equation 4 is a product of odds. */
VECTOR_INLINE void
update (const ChainBand *band, const ChainList *list, int n)
{
  const VecF32 blank_against = splat_f32 (band->tables->against[1][0]);

  for (int i = 0; i < n; i++)
    store_i32 (list->neighbour[i] + list->count, splat_i32 (band->blank));
  store_i32 (list->probability + list->count, splat_i32 (EDGE_FROM));
  for (int subset = 1; subset < 1 << n; subset++)
    store_i32 (list->against[subset] + list->count, (VecI32){ 0 });

  for (int at = 0; at < list->count; at += LANES_32) {
    const VecF32 edge = __builtin_convertvector(load_i32 (list->probability + at), VecF32);
    const VecF32 odds_against = (255 - edge) / edge;
    VecF32 neighbours[MAX_MARKS], sum = { 0 }, total = { 0 };

#pragma GCC unroll 3
    for (int i = 0; i < n; i++)
      neighbours[i] = gather (band->probability, list->neighbour[i] + at);
#pragma GCC unroll 8
    for (int subset = 0; subset < 1 << n; subset++) {
      const VecF32 against =
          subset ? (VecF32) load_i32 (list->against[subset] + at) : blank_against;
      VecF32 weight = subset & 1 ? neighbours[0] : 255 - neighbours[0];

#pragma GCC unroll 2
      for (int i = 1; i < n; i++)
        weight *= subset >> i & 1 ? neighbours[i] : 255 - neighbours[i];
      weight = (VecF32) ((VecI32) weight & (against > 0));
      sum += weight / (1 + odds_against * against);
      total += weight;
    }
    store_i32 (list->probability + at, __builtin_convertvector(255 * sum / total + 0.5f, VecI32));
  }
}

/* Publishes the new probabilities, and closes the list up over the pixels that have settled. */
VECTOR_INLINE int
commit (const ChainBand *band, ChainList *shared, int n)
{
  const ChainList list = *shared;
  const VecI32 lanes = { EACH_LANE_32 (LANE_SAME) };
  uint8_t *probability = band->probability;
  int kept = 0, own = 0;

  /* Short of certainty, or some setting would have to have all the weight. */
  for (int at = 0; at < list.count; at++)
    probability[list.place[at]] = (uint8_t) min_int (list.probability[at], SETTLED_EDGE);
  for (int at = 0; at < list.count; at += LANES_32) {
    const VecI32 place = load_i32 (list.place + at), value = load_i32 (list.probability + at);
    const VecI32 listed = lanes < list.count - at;
    const unsigned stay = mask_bits_32 (listed & (value > SETTLED_BLANK) & (value < SETTLED_EDGE));

    own +=
        count_bits (mask_bits_32 (listed & (place >= band->own_first) & (place < band->own_end)));
    store_compressed (list.place + kept, place, stay);
    store_compressed (list.probability + kept, value, stay);
#pragma GCC unroll 3
    for (int i = 0; i < n; i++)
      store_compressed (list.neighbour[i] + kept, load_i32 (list.neighbour[i] + at), stay);
#pragma GCC unroll 7
    for (int subset = 1; subset < 1 << n; subset++)
      store_compressed (list.against[subset] + kept, load_i32 (list.against[subset] + at), stay);
    kept += count_bits (stay);
  }
  shared->count = kept;
  return own;
}

static int
relax (ChainBand *band)
{
  update (band, &band->lists[LIST_OF_TWO], 2);
  update (band, &band->lists[LIST_OF_THREE], 3);
  return commit (band, &band->lists[LIST_OF_TWO], 2) +
         commit (band, &band->lists[LIST_OF_THREE], 3);
}

const ChainKernels ISA_NAME (
    rlx_chain_kernels) = { .find = find, .enlist = enlist, .relax = relax };
