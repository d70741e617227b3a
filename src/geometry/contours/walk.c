/* SPDX-License-Identifier: MIT */
#include "geometry/contours/walk.h"

#include <string.h>

#define N_WAYS 8
#define NO_WAY N_WAYS
#define SHORTEST_LOOP 4

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bit maps are read by the byte");

static const Stop compass[N_WAYS] = { { 1, 0 }, { 1, 1 }, { 0, 1 }, { -1, 1 }, { -1, 0 },
  { -1, -1 }, { 0, -1 }, { 1, -1 } };

struct Walker {
  const Roi *roi;
  BitMap within;                /* the roi */
  BitMap all, unseen;           /* the edges there, and those that no path has yet */
  uint8_t next[N_WAYS][1 << 9]; /* by the way so far and the 3x3 pixels around */
  PathEntry *paths;
};

/* Which of the 3x3 pixels, in reading order, lies that way. */
static unsigned
bit_of (int way)
{
  return 1u << (4 + 3 * compass[way % N_WAYS].y + compass[way % N_WAYS].x);
}

/* As straight on as can be, but up a staircase by every stair, or those would be left over. */
static int
choose_way (int way, unsigned around)
{
  static const int turns[N_WAYS] = { 0, 1, 7, 2, 6, 3, 5, 4 };

  for (int i = 0; i < N_WAYS; i++) {
    const int next = (way + turns[i]) % N_WAYS;

    if (!(around & bit_of (next)))
      continue;
    for (int side = 1; side < N_WAYS && next % 2; side += N_WAYS - 2) {
      if (around & bit_of (next + side))
        return (next + side) % N_WAYS;
    }
    return next;
  }
  return NO_WAY;
}

Walker *
rlx_walker_new (Arena *arena, const Roi *roi)
{
  const int width = roi->window.width, height = roi->window.height;
  Walker *walker = rlx_arena_alloc (arena, 1, sizeof *walker);

  if (!walker)
    return NULL;
  walker->roi = roi;
  walker->within = rlx_bit_map_new (arena, width, height);
  walker->all = rlx_bit_map_new (arena, width, height);
  walker->unseen = rlx_bit_map_new (arena, width, height);
  /* At worst, every two pixels make a path, with a header and a shared stop at either end. */
  walker->paths =
      rlx_arena_alloc (arena, (size_t) width * (size_t) height * 5 / 2 + 4, sizeof (PathEntry));
  for (int way = 0; way < N_WAYS; way++) {
    for (unsigned around = 0; around < sizeof walker->next[way]; around++)
      walker->next[way][around] = (uint8_t) choose_way (way, around);
  }
  for (int y = 0; y < height && !arena->failed; y++) {
    const BandList inside = row_bands (&roi->inside, y);

    for (const Band *band = inside.first; band < inside.end; band++) {
      for (int x = band->first; x < band->end; x += BIT_WORD_PIXELS - x % BIT_WORD_PIXELS)
        *bit_word (&walker->within, x, y) |=
            UINT32_MAX >> (BIT_WORD_PIXELS - min_int (band->end - x, BIT_WORD_PIXELS))
                              << x % BIT_WORD_PIXELS;
    }
  }
  return walker;
}

/* By single bytes, since a wider load would have to wait for the store that cleared a pixel. */
static inline unsigned
pixels_around (const BitMap *map, Stop at)
{
  const uint8_t *bytes = (const uint8_t *) bit_word (map, 0, at.y - 1) + ((at.x - 1) >> 3);
  unsigned around = 0;

#pragma GCC unroll 3
  for (int row = 0; row < 3; row++, bytes += map->stride * (ptrdiff_t) sizeof *map->words)
    around |= ((bytes[0] + 256u * ((const volatile uint8_t *) bytes)[1]) >> ((at.x - 1) & 7) & 7)
              << 3 * row;
  return around;
}

static inline void
clear_pixel (const BitMap *map, Stop at)
{
  ((uint8_t *) bit_word (map, 0, at.y))[at.x >> 3] &= (uint8_t) ~(1u << (at.x & 7));
}

static inline Stop
step (Stop from, int way)
{
  return (Stop){ (int16_t) (from.x + compass[way].x), (int16_t) (from.y + compass[way].y) };
}

/* Goes on from the last stop before `end`. Returns the new end, and leaves the last way taken. */
static PathEntry *
follow (const Walker *walker, PathEntry *end, int *way)
{
  const BitMap unseen = walker->unseen;
  Stop at = end[-1].stop;
  int last = *way;

  for (int next; (next = walker->next[last][pixels_around (&unseen, at)]) != NO_WAY; last = next) {
    at = step (at, next);
    clear_pixel (&unseen, at);
    end++->stop = at;
  }
  *way = last;
  return end;
}

/* Adds the pixel of another path, or of this one, that lies just ahead. */
static PathEntry *
meet (const Walker *walker, PathEntry *end, int way)
{
  const unsigned ahead = bit_of (way) | bit_of (way + 1) | bit_of (way + N_WAYS - 1);
  const int next = walker->next[way][pixels_around (&walker->all, end[-1].stop) & ahead];

  if (next == NO_WAY)
    return end;
  end->stop = step (end[-1].stop, next);
  return end + 1;
}

static bool
touch (Stop a, Stop b)
{
  return a.x - b.x <= 1 && b.x - a.x <= 1 && a.y - b.y <= 1 && b.y - a.y <= 1;
}

static void
reverse (PathEntry *first, PathEntry *end)
{
  for (end--; first < end; first++, end--) {
    const PathEntry swapped = *first;

    *first = *end;
    *end = swapped;
  }
}

/* Returns the end of the path, which is its header if there is none. */
static PathEntry *
walk_from (const Walker *walker, Stop start, PathEntry *header)
{
  PathEntry *const first = header + 1, *end;
  int way, back;

  clear_pixel (&walker->unseen, start);
  way = walker->next[0][pixels_around (&walker->unseen, start)];
  if (way == NO_WAY)
    return header;
  back = (way + N_WAYS / 2) % N_WAYS;
  first->stop = start;
  end = follow (walker, first + 1, &way);
  header->closed = end - first >= SHORTEST_LOOP && touch (start, end[-1].stop);
  if (!header->closed) {
    end = meet (walker, end, way);
    reverse (first, end);
    end = follow (walker, end, &back);
    end = meet (walker, end, back);
  }
  header->count = (uint32_t) (end - first);
  return end;
}

const PathEntry *
rlx_walker_walk (Walker *walker, const BitMap *edges, Ranking *ranking)
{
  const int height = walker->roi->window.height;
  const ptrdiff_t n_words = edges->stride * height;
  PathEntry *end = walker->paths;

  for (ptrdiff_t i = 0; i < n_words; i++)
    walker->all.words[i] = walker->unseen.words[i] = edges->words[i] & walker->within.words[i];
  for (int y = 0; y < height; y++) {
    for (int x = 0, width = walker->roi->window.width; x < width; x += BIT_WORD_PIXELS) {
      for (uint32_t word; (word = *bit_word (&walker->unseen, x, y));) {
        PathEntry *header = end;

        end =
            walk_from (walker, (Stop){ (int16_t) (x + __builtin_ctz (word)), (int16_t) y }, header);
        if (end > header)
          rlx_ranking_offer (ranking, (int) header->count, (int) (header - walker->paths));
      }
    }
  }
  return walker->paths;
}
