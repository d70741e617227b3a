/* SPDX-License-Identifier: MIT */
#include "segment/shading/page.h"

#include <math.h>

#include "base/statistics.h"
#include "segment/rank_kernels.h"
#include "segment/shading/boost.h"
#include "segment/shading/page_kernels.h"
#include "segment/texture.h"

#define PROBES 2048
#define CHECK_FRAMES 8 /* between looks at a picture that is no page */
/* On a page, pixels stray this many times further below their ground than above it, in squares;
 * photographs reach 2. The figure falls to the second before a page stops being one. */
#define PAGE_SKEW 2.5f
#define KEPT_SKEW 1.8f
#define LEAST_INK 0.01f /* of the picture */
/* A block lies within this share of the way from ink to paper, and has no mark on it that deep. */
#define BLOCK_TOLERANCE 0.2f
/* A dark strip along the frame that is narrower than this share of it is the edge of the page. */
#define MOST_MARGIN 0.1f

struct PageFinder {
  const Scene *scene;
  const RankKernels *ranks;
  const PageKernels *kernels;
  int step;                   /* cells between the nearest of those that a median takes */
  Plane flat, ground;         /* the cells without the light, and the paper under them */
  Plane closed;               /* the cells with thin marks filled in */
  Plane first, second, spare; /* scratch */
  Plane boost;

  bool is_page;
  int frames_unchecked;
  float paper, ink; /* in units */
};

PageFinder *
rlx_page_finder_new (Arena *arena, Isa isa, const Scene *scene)
{
  PageFinder *page = rlx_arena_alloc (arena, 1, sizeof *page);

  if (!page)
    return NULL;
  Plane *const planes[] = { &page->flat, &page->ground, &page->closed, &page->first, &page->second,
    &page->boost };

  page->scene = scene;
  page->ranks = ISA_KERNELS (rlx_rank_kernels, isa);
  page->kernels = ISA_KERNELS (rlx_page_kernels, isa);
  page->step = rlx_coarse_scale (scene) < SCALE_SIXTEENTH ? 1 : 2;
  for (size_t i = 0; i < sizeof planes / sizeof *planes; i++)
    *planes[i] = rlx_plane_new (arena, scene->sigma.width, scene->sigma.height);
  page->spare = rlx_plane_new (arena, scene->sigma.width, 1);
  return page;
}

static void
filter (const PageFinder *page, const Plane *from, const Plane *to, Rank rank, int steps)
{
  page->ranks->filter (from, to, rank, steps * page->step, page->spare.data);
}

/* Nearly the median of 15x15 cells. */
static void
find_ground (const PageFinder *page, const Plane *boost)
{
  for (int y = 0; y < page->flat.height; y++) {
    page->kernels->flatten (plane_row (&page->scene->picture.at[SCALE_CELL][0], y),
        boost ? plane_row (boost, y) : NULL, page->flat.width, plane_row (&page->flat, y));
  }
  filter (page, &page->flat, &page->ground, RANK_MEDIAN, 1);
  filter (page, &page->ground, &page->first, RANK_MEDIAN, 2);
  filter (page, &page->first, &page->ground, RANK_MEDIAN, 4);
}

/* Compares a sample of pixels with their ground. */
static void
judge (PageFinder *page, const Plane *boost)
{
  const Scene *scene = page->scene;
  const float noise = rlx_noise_sigma (&scene->noise[0]) + scene->levels.quantum;
  float below = 0, above = 0, fourths = 0, paper = 0, ink = 0, count = 0;

  for (int i = 0; i < PROBES; i++) {
    const Place at = scene_scatter (scene, i, PROBES),
                cell = { at.x / CELL_SIZE, at.y / CELL_SIZE };
    const float value = flatten (plane_row (pyramid_finest (&scene->picture, 0), at.y)[at.x], 0,
        boost ? boost_factor (plane_row (boost, cell.y)[cell.x]) : 1);
    const float ground = plane_row (&page->ground, cell.y)[cell.x];
    const float valid = plane_row (&scene->validity, cell.y)[cell.x] != 0;
    const float stray = valid * max_float (fabsf (value - ground) - noise, 0);
    const float depth = value < ground ? stray * stray : 0;

    below += depth;
    above += stray * stray - depth;
    fourths += depth * depth;
    ink += depth * value;
    paper += valid * ground;
    count += valid;
  }
  /* The second test counts the pixels that share in the depth. */
  page->is_page = below > (page->is_page ? KEPT_SKEW : PAGE_SKEW) * above &&
                  below * below > (page->is_page ? LEAST_INK / 2 : LEAST_INK) * count * fourths;
  if (page->is_page) {
    page->paper = max_float (paper / count, UNITS_BLACK + 1);
    page->ink = ink / below;
  }
}

/* Clears the run of marks that `at` begins, unless it is too long for a margin. */
static void
clear_margin (int16_t *at, ptrdiff_t step, int size)
{
  const int most = (int) (MOST_MARGIN * (float) size);
  int length = 0;

  while (length < most && at[length * step])
    length++;
  for (int i = 0; i < length && length < most; i++)
    at[i * step] = 0;
}

/* Leaves them marked in the page's second plane. */
static void
find_blocks (const PageFinder *page)
{
  const Plane *blocks = &page->first, *darkest = &page->second;
  const int tolerance = (int) (BLOCK_TOLERANCE * (page->paper - page->ink));
  const int brightest = (int) page->ink + tolerance, width = blocks->width, height = blocks->height;

  /* Dense print drags the ground down, but unlike a block it has paper between its strokes. */
  filter (page, &page->flat, blocks, RANK_MOST, 1);
  filter (page, blocks, &page->closed, RANK_LEAST, 1);
  filter (page, &page->flat, blocks, RANK_LEAST, 1);
  filter (page, blocks, darkest, RANK_LEAST, 3);
  for (int y = 0; y < height; y++) {
    const int16_t *restrict ground = plane_row (&page->ground, y);
    const int16_t *restrict closed = plane_row (&page->closed, y);
    int16_t *restrict marks = plane_row (blocks, y);

    for (int x = 0; x < width; x++)
      marks[x] = max_int (ground[x], closed[x]) < brightest;
  }
  for (int x = 0; x < width; x++) {
    clear_margin (plane_row (blocks, 0) + x, blocks->stride, height);
    clear_margin (plane_row (blocks, height - 1) + x, -blocks->stride, height);
  }
  for (int y = 0; y < height; y++) {
    const int16_t *restrict ground = plane_row (&page->ground, y);
    const int16_t *restrict least = plane_row (darkest, y);
    int16_t *marks = plane_row (blocks, y);

    clear_margin (marks, 1, width);
    clear_margin (marks + width - 1, -1, width);
    for (int x = 0; x < width; x++)
      marks[x] &= ground[x] - least[x] < tolerance;
  }
  /* The cells on a block's rim are only partly dark. */
  filter (page, blocks, darkest, RANK_MOST, 1);
}

Flattening
rlx_page_follow (PageFinder *page, Flattening light, bool anew)
{
  const bool was_page = page->is_page && !anew;

  page->is_page = was_page;
  page->frames_unchecked = was_page || anew ? 0 : (page->frames_unchecked + 1) % CHECK_FRAMES;
  if (page->frames_unchecked > 0)
    return light;
  find_ground (page, light.boost);
  judge (page, light.boost);
  light.change += (float) (page->is_page != was_page);
  if (!page->is_page)
    return light;

  find_blocks (page);
  for (int y = 0; y < page->boost.height; y++) {
    page->kernels->level (plane_row (&page->ground, y), plane_row (&page->second, y),
        light.boost ? plane_row (light.boost, y) : NULL, page->paper, page->boost.width,
        plane_row (&page->boost, y));
    rlx_row_extend (plane_row (&page->boost, y), page->boost.width);
  }
  return (Flattening){ &page->boost, light.change, true };
}
