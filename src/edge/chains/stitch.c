/* SPDX-License-Identifier: MIT */
#include "edge/chains/stitch.h"

/* The rows within a step of the seam, and those that a step from them can reach. */
#define SEAM_ROWS (4 * LONGEST_STEP)

Seam
rlx_seam_new (Arena *arena, int width)
{
  const int stride = width + 2 * LONGEST_STEP;

  return (
      Seam){ rlx_arena_alloc (arena, (size_t) stride * SEAM_ROWS, sizeof (Fragment *)), stride };
}

static Fragment **
head_at (const Seam *seam, int x, int y)
{
  return &seam->heads[(y & (SEAM_ROWS - 1)) * seam->stride + LONGEST_STEP + x];
}

/* Takes the step that the walk would have, had it seen across the seam. */
static void
continue_fragment (const Seam *seam, const Heading *heading, Fragment *fragment)
{
  for (int i = 0; i < N_STEPS; i++) {
    Fragment **head = head_at (
        seam, fragment->tail.x + heading->steps[i].x, fragment->tail.y + heading->steps[i].y);

    if (*head && may_follow (heading->followers, i, CANDIDATE | (*head)->head.sector)) {
      fragment->next = *head;
      (*head)->follows = true;
      *head = NULL;
      return;
    }
  }
}

static void
join (const Seam *seam, const Heading headings[N_SECTORS], FragmentList leaving,
    FragmentList entering)
{
  for (int i = 0; i < entering.count; i++)
    *head_at (seam, entering.fragments[i]->head.x, entering.fragments[i]->head.y) =
        entering.fragments[i];
  for (int i = 0; i < leaving.count; i++)
    continue_fragment (seam, &headings[leaving.fragments[i]->tail.sector], leaving.fragments[i]);
  for (int i = 0; i < entering.count; i++)
    *head_at (seam, entering.fragments[i]->head.x, entering.fragments[i]->head.y) = NULL;
}

void
rlx_seam_stitch (const Seam *seam, const Heading headings[N_SECTORS], const BandChains *above,
    const BandChains *below)
{
  prefetch_bytes (below->fragments, below->n_fragments * (ptrdiff_t) sizeof (Fragment));
  join (seam, headings, above->leaving[SIDE_BOTTOM], below->entering[SIDE_TOP]);
  join (seam, headings, below->leaving[SIDE_TOP], above->entering[SIDE_BOTTOM]);
}

/* Cuts a chain where it comes back to its start, or grows too long. */
static void
list_from (ChainList *list, Scale scale, Fragment *fragment)
{
  while (fragment && !fragment->is_listed) {
    Chain chain = { .first = fragment,
      .scale = (Scale) min_int ((int) scale, LINE_SCALES - 1),
      .rows = fragment->band->pixels };
    Fragment *last;

    do {
      chain.count += fragment->count;
      chain.rows.first = min_int (chain.rows.first, fragment->band->pixels.first);
      chain.rows.end = max_int (chain.rows.end, fragment->band->pixels.end);
      fragment->is_listed = true;
      last = fragment;
      fragment = fragment->next;
    } while (fragment && !fragment->is_listed && chain.count + fragment->count <= LONGEST_CHAIN);
    last->next = NULL;
    list->chains[list->count] = chain;
    list->count += chain.count >= SHORTEST_CHAIN;
  }
}

void
rlx_chains_list (const BandChains *bands, int n_bands, ChainList *list)
{
  list->count = 0;
  for (int first = 0, end = 0; first < n_bands; first = end) {
    const Scale scale = bands[first].scale;

    for (; end < n_bands && bands[end].scale == scale; end++) {
      for (int i = 0; i < bands[end].n_fragments; i++) {
        if (!bands[end].fragments[i].follows)
          list_from (list, scale, &bands[end].fragments[i]);
      }
    }
    /* What is left has no first fragment: loops, each of which enters some band from above. */
    for (const BandChains *band = bands + first; band < bands + end; band++) {
      for (int i = 0; i < band->entering[SIDE_TOP].count; i++)
        list_from (list, scale, band->entering[SIDE_TOP].fragments[i]);
    }
  }
}
