/* SPDX-License-Identifier: MIT */
#include "edge/relax/chains.h"

#include <string.h>

#include "edge/relax/chain_kernels.h"

/* A band's probabilities and lists should stay in a core's own cache, but its overlap with the next
 * band is work done twice. */
#define BAND_PIXELS 400000
#define LEAST_BAND_ROWS 96

typedef struct {
  ByteMap probability;
  int32_t *found; /* of one row of tiles */
  ChainList lists[N_LISTS];
} Scratch;

struct Chains {
  const Scene *scene;
  const ChainKernels *kernels;
  int iterations;
  Scratch *scratch;
  ChainTables tables;
};

int
rlx_chains_band_rows (const Scene *scene)
{
  return round_up (max_int (BAND_PIXELS / scene->width, LEAST_BAND_ROWS), TILE_HEIGHT);
}

static int32_t *
new_column (Arena *arena, int entries)
{
  return rlx_arena_alloc (arena, (size_t) entries + MAX_VECTOR_BYTES, sizeof (int32_t));
}

static ChainList
new_list (Arena *arena, int entries, int n_neighbours)
{
  ChainList list = { .place = new_column (arena, entries),
    .probability = new_column (arena, entries) };

  for (int i = 0; i < n_neighbours; i++)
    list.neighbour[i] = new_column (arena, entries);
  for (int subset = 1; subset < 1 << n_neighbours; subset++)
    list.against[subset] = new_column (arena, entries);
  return list;
}

Chains *
rlx_chains_new (
    Arena *arena, const Compute *compute, const Scene *scene, int iterations, int most_unsettled)
{
  const int rows = min_int (rlx_chains_band_rows (scene) + 2 * iterations, scene->height);
  const int entries = scene->due.width * (rows / TILE_HEIGHT + 2) * most_unsettled;
  Chains *chains = rlx_arena_alloc (arena, 1, sizeof *chains);
  Scratch *scratch = rlx_arena_alloc (arena, (size_t) compute->workers.capacity, sizeof *scratch);

  if (arena->failed)
    return NULL;
  chains->scene = scene;
  chains->kernels = ISA_KERNELS (rlx_chain_kernels, compute->isa);
  chains->iterations = iterations;
  chains->scratch = scratch;
  for (int worker = 0; worker < compute->workers.capacity; worker++, scratch++) {
    scratch->probability = rlx_byte_map_new (arena, scene->width, rows);
    scratch->found = new_column (arena, scene->due.width * most_unsettled);
    scratch->lists[LIST_OF_TWO] = new_list (arena, entries, 2);
    scratch->lists[LIST_OF_THREE] = new_list (arena, entries, 3);
  }
  return chains;
}

void
rlx_chains_set_support (Chains *chains, const Dictionary *dictionary, const Support *support)
{
  for (int setting = 0; setting < dictionary->n_settings; setting++) {
    const uint8_t *marks = dictionary->settings[setting].marks;

    chains->tables.setting[marks[2]][marks[0]][marks[1]] = (uint8_t) (setting + 1);
    for (int label = RELAX_EDGE_RIGHT; label < RELAX_EDGE_LABELS; label++)
      chains->tables.against[setting + 1][label - 1] =
          support->of[setting][RELAX_EDGE_NONE] / support->of[setting][label];
  }
}

static void
copy_block (const ByteMap *to, const ByteMap *from, Band rows, int first, int end)
{
  for (int y = rows.first; y < rows.end && first < end; y++)
    memcpy (byte_row (to, y) + first, byte_row (from, y) + first, (size_t) (end - first));
}

/* The rows that a row of tiles shares with a band, counted from row `origin`. */
static Band
rows_of_tiles (int tile_y, Band band, int origin)
{
  return (Band){ max_int (tile_y * TILE_HEIGHT, band.first) - origin,
    min_int ((tile_y + 1) * TILE_HEIGHT, band.end) - origin };
}

/* Lists the unsettled seeds of due tiles. Other tiles lend their standing result to them. */
static void
load_tiles (const Chains *chains, const EdgeMaps *maps, ChainBand *work, const ByteMap *copy,
    int tile_y, Band rows, int32_t *found)
{
  const Scene *scene = chains->scene;
  int32_t *end = found;
  Span span = { 0 };
  int standing = 0;

  while (rlx_next_span (&scene->due, tile_y, &span)) {
    copy_block (copy, &maps->probability, rows, standing, span.first);
    for (int y = rows.first; y < rows.end; y++)
      end = chains->kernels->find (work, y * work->stride + span.first, span.end - span.first, end);
    standing = span.end;
  }
  if (standing > 0 || rlx_any_marked (&scene->due, tile_y - 1) ||
      rlx_any_marked (&scene->due, tile_y + 1))
    copy_block (copy, &maps->probability, rows, standing, scene->width);
  chains->kernels->enlist (work, found, (int) (end - found));
}

Effort
rlx_chains_relax (const Chains *chains, const EdgeMaps *maps, Band band, int worker)
{
  const Scene *scene = chains->scene;
  const Scratch *scratch = &chains->scratch[worker];
  const int32_t stride = (int32_t) maps->seeds.stride;
  /* News travels a row each round, so a band that starts this wide needs nothing from the others.
   */
  const Band reach = band_widen (band, chains->iterations, scene->height);
  /* In these views, row 0 is the first of the reach. */
  const EdgeMaps view = { { byte_row (&maps->seeds, reach.first), stride },
    { byte_row (&maps->probability, reach.first), stride } };
  ChainBand work = {
    .probability = scratch->probability.data,
    .blank = -stride - 1,
    .own_first = (band.first - reach.first) * stride,
    .own_end = (band.end - reach.first) * stride,
    .seeds = view.seeds.data,
    .stride = stride,
    .tables = &chains->tables,
    .lists = { scratch->lists[LIST_OF_TWO], scratch->lists[LIST_OF_THREE] },
  };
  Effort effort = { 0 };

  for (int tile_y = reach.first / TILE_HEIGHT; tile_y * TILE_HEIGHT < reach.end; tile_y++)
    load_tiles (chains, &view, &work, &scratch->probability, tile_y,
        rows_of_tiles (tile_y, reach, reach.first), scratch->found);
  while (effort.rounds < chains->iterations) {
    const int updates = chains->kernels->relax (&work);

    if (updates == 0)
      break;
    effort.updates += updates;
    effort.rounds++;
  }
  for (int tile_y = band.first / TILE_HEIGHT; tile_y * TILE_HEIGHT < band.end; tile_y++) {
    for (Span span = { 0 }; rlx_next_span (&scene->due, tile_y, &span);)
      copy_block (&view.probability, &scratch->probability,
          rows_of_tiles (tile_y, band, reach.first), span.first, span.end);
  }
  return effort;
}
