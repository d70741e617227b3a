/* SPDX-License-Identifier: MIT */
/* Generated grey scenes whose truth is known, and the means to run and score them. */
#pragma once

#include <glib.h>

#include "base/plane.h"
#include <relax/relax.h>

typedef struct {
  int width, height;
  guint8 pixels[];
} Grey;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Grey, g_free)

static inline guint8 *
grey_at (const Grey *grey, int x, int y)
{
  return (guint8 *) &grey->pixels[y * grey->width + x];
}

Grey *grey_new (int width, int height, int value);
Grey *grey_copy (const Grey *grey);
void grey_fill (Grey *grey, Rect rect, int value);
void grey_disc (Grey *grey, double x, double y, double radius, int value);
void grey_paste (Grey *grey, const Grey *part, int x, int y);

/* Large rounded regions of `levels` greys, `spacing` apart around 128, moved right by `shift`. */
Grey *grey_blobs (int width, int height, int levels, int spacing, guint32 seed, int shift);

/* Adds Gaussian noise; `grain` correlates it over about a pixel, as cameras do. */
Grey *grey_noisy (const Grey *clean, double sigma, gboolean grain, GRand *rand);

/* 255 where a pixel differs from the next across or down. */
Grey *grey_outline (const Grey *clean);

int grey_count (const Grey *grey, Rect rect);
int grey_count_differences (const Grey *a, const Grey *b);

static inline Rect
grey_rect (const Grey *grey)
{
  return (Rect){ 0, 0, grey->width, grey->height };
}

/* F of two edge maps, where a pixel counts if the other map has one on it or beside it. */
double grey_edge_f (const Grey *found, const Grey *truth);

RelaxImage grey_image (const Grey *grey);

/* Runs one frame, which must succeed. `stats` may be NULL. */
Grey *grey_process (RelaxEngine *engine, const Grey *input, RelaxOutput output, RelaxStats *stats);
