/* SPDX-License-Identifier: MIT */
/* Films clean grey scenes through a noisy camera into a segmenter, and scores its labels. */
#pragma once

#include "grey.h"

typedef struct {
  RelaxSettings settings; /* may be changed between frames */
  double sigma;
  gboolean grain;
  double gain, offset; /* the exposure */

  RelaxEngine *engine;
  GRand *rand;
  Grey *labels;
  RelaxStats stats;
  int changed; /* pixels, since the frame before */
  /* The id that each clean grey had when it was first scored, or -1. */
  int id_of[256];
} Studio;

Studio *studio_new (int classes, double sigma);
void studio_free (Studio *studio);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Studio, studio_free)

void studio_film (Studio *studio, const Grey *clean, int frames);

/* Segments a picture as it is. */
void studio_show (Studio *studio, const Grey *picture);
void studio_show_image (Studio *studio, const RelaxImage *image);

/* Films a scene as GRAY16, with each level as one code above STUDIO_PEDESTAL. `spoil` may be NULL,
 * or changes the codes of each frame. */
#define STUDIO_PEDESTAL 7000
void studio_film_deep (Studio *studio, const Grey *clean, int frames,
    void (*spoil) (guint16 *codes, int width, int height, GRand *rand));

static inline int
studio_id_at (const Studio *studio, int x, int y)
{
  return *grey_at (studio->labels, x, y);
}

/* The percentage of pixels in `rect` that have an id. */
double studio_share_in (const Studio *studio, Rect rect, int id);

/* The percentage of pixels in `rect` that lack their grey's id. No two greys may share one. */
double studio_error_in (Studio *studio, const Grey *clean, Rect rect);
double studio_error (Studio *studio, const Grey *clean);

int studio_count_classes (const Studio *studio);

/* A grid of `count` greys, `spacing` apart around 128 and of about equal area, under a
 * few discs. */
Grey *studio_patchwork (int count, int spacing, guint32 seed, int shift);
