#include "edge/chain_kernels.h"

#include "simd/lists.h"

#define WORD_BITS 64
#define EACH_BYTE(value) (UINT64_C (0x0101010101010101) * (value))

static int32_t *
find (const ChainBand *band, int32_t place, int width, int32_t *found)
{
  const uint8_t *seeds = band->seeds + place;
  uint8_t *probability = band->probability + place;

  for (int x = 0; x < width; x += WORD_BITS) {
    uint64_t unsettled = 0;

#pragma GCC unroll 4
    for (int lane = 0; lane < WORD_BITS; lane += LANES_8) {
      const VecU8 value = load_u8 (seeds + x + lane) & SEED_PROBABILITY;

      store_u8 (probability + x + lane, value);
      unsettled |= mask_bits_8 (value - 1 < SETTLED_EDGE - 1) << lane;
    }
    if (width - x < WORD_BITS)
      unsettled &= (UINT64_C (1) << (width - x)) - 1;
    found = append_bits (found, unsettled, place + x);
  }
  return found;
}

/* The seeds of the eight neighbours, the first in the lowest byte. */
VECTOR_INLINE uint64_t
neighbour_seeds (const uint8_t *seed, int32_t stride)
{
  uint32_t above, below;

  memcpy (&above, seed - stride - 1, sizeof above);
  memcpy (&below, seed + stride - 1, sizeof below);
  return (above & 0xffffff) | (uint64_t) seed[-1] << 24 | (uint64_t) seed[1] << 32 |
         (uint64_t) below << 40;
}

/* The top bit of each byte that holds a candidate. */
VECTOR_INLINE uint64_t
candidates_among (uint64_t seeds)
{
  return ((seeds >> 1 & EACH_BYTE (SEED_PROBABILITY >> 1)) + EACH_BYTE (0x7f)) & EACH_BYTE (0x80);
}

static uint64_t
drop_weakest (uint64_t seeds)
{
  int weakest = 0, least = UINT8_MAX;

  for (int shift = 0; shift < WORD_BITS; shift += 8) {
    const int probability = (int) (seeds >> shift & SEED_PROBABILITY);

    if (probability > 0 && probability < least) {
      least = probability;
      weakest = shift;
    }
  }
  return seeds & ~((uint64_t) 0xff << weakest);
}

VECTOR_INLINE void
enlist_one (const ChainBand *band, ChainList *list, int n, int32_t place, uint64_t seeds,
    const int32_t offsets[NEIGHBOURS + 1])
{
  const int seed = band->seeds[place], at = list->count++;
  uint64_t candidates = candidates_among (seeds);
  int marks[MAX_MARKS];

  list->place[at] = place;
  list->probability[at] = seed & SEED_PROBABILITY;
#pragma GCC unroll 3
  for (int i = 0; i < n; i++, candidates &= candidates - 1) {
    const int present = -(candidates != 0);
    const int neighbour = (__builtin_ctzll (candidates | UINT64_C (1) << 63) >> 3) + 1 + present;

    marks[i] = 4 * neighbour + ((int) (seeds >> (8 * neighbour & 63)) & SEED_LABEL & present);
    list->neighbour[i][at] = (place & present) + offsets[neighbour];
  }
#pragma GCC unroll 7
  for (int subset = 1; subset < 1 << n; subset++) {
    int chosen[MAX_MARKS] = { NO_MARK, NO_MARK, NO_MARK }, n_chosen = 0;

#pragma GCC unroll 3
    for (int i = 0; i < n; i++) {
      if (subset >> i & 1)
        chosen[n_chosen++] = marks[i];
    }
    memcpy (&list->against[subset][at],
        &band->tables
             ->against[band->tables->setting[chosen[2]][chosen[0]][chosen[1]]][seed & SEED_LABEL],
        sizeof (float));
  }
}

static void
enlist (ChainBand *shared, const int32_t *found, int count)
{
  ChainBand band = *shared; /* a copy that the stores cannot alias */
  int32_t offsets[NEIGHBOURS + 1] = { [NEIGHBOURS] = band.blank };

  for (int neighbour = 0; neighbour < NEIGHBOURS; neighbour++)
    offsets[neighbour] = neighbour_dy (neighbour) * band.stride + neighbour_dx (neighbour);
  for (int i = 0; i < count; i++) {
    uint64_t seeds = neighbour_seeds (band.seeds + found[i], band.stride);
    uint64_t beyond_two = candidates_among (seeds);

    beyond_two &= beyond_two - 1;
    beyond_two &= beyond_two - 1;
    if (!beyond_two) {
      enlist_one (&band, &band.lists[LIST_OF_TWO], 2, found[i], seeds, offsets);
      continue;
    }
    /* No setting has more than three marks, so a pixel in a crowd hears the three strongest. */
    while (beyond_two &= beyond_two - 1)
      seeds = drop_weakest (seeds);
    enlist_one (&band, &band.lists[LIST_OF_THREE], 3, found[i], seeds, offsets);
  }
  for (int list = 0; list < N_LISTS; list++)
    shared->lists[list].count = band.lists[list].count;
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

    own += __builtin_popcount (
        mask_bits_32 (listed & (place >= band->own_first) & (place < band->own_end)));
    store_compressed (list.place + kept, place, stay);
    store_compressed (list.probability + kept, value, stay);
#pragma GCC unroll 3
    for (int i = 0; i < n; i++)
      store_compressed (list.neighbour[i] + kept, load_i32 (list.neighbour[i] + at), stay);
#pragma GCC unroll 7
    for (int subset = 1; subset < 1 << n; subset++)
      store_compressed (list.against[subset] + kept, load_i32 (list.against[subset] + at), stay);
    kept += __builtin_popcount (stay);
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
