/* SPDX-License-Identifier: MIT */
/* Test images in any format, described independently of the engine's own table. Each plane lies
 * against a guard page, with a random stride and alignment and with rubbish between its rows. */
#pragma once

#include <glib.h>
#include <relax/relax.h>

#define CANVAS_ALPHA 3 /* as a component; also the unused byte of RGBx */

typedef struct {
  const char *name;
  /* A letter for each byte or word of a group, with a space between planes. */
  const char *layout;
  int depth;
  int shift_x, shift_y; /* of chroma */
} CanvasFormat;

typedef struct {
  guint8 *mapping;
  gsize mapped;
  int rows, row_bytes;
} CanvasPlane;

typedef struct {
  RelaxImage image;
  const CanvasFormat *format;
  int n_planes;
  CanvasPlane planes[RELAX_MAX_PLANES];
  struct {
    int plane, offset, step;
  } place[CANVAS_ALPHA + 1]; /* a step of 0 for a component that the format lacks */
} Canvas;

/* Gives R, G and B from 0 to 255. */
typedef void (*CanvasShader) (int x, int y, gconstpointer data, double rgb[3]);

extern const CanvasFormat canvas_formats[RELAX_FORMAT_COUNT];

/* Starts out full of rubbish. */
Canvas *canvas_new (RelaxFormat format, int width, int height, GRand *rand);
/* The same picture in other memory. */
Canvas *canvas_copy (const Canvas *canvas, GRand *rand);
void canvas_free (Canvas *canvas);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Canvas, canvas_free)

gboolean canvas_has (const Canvas *canvas, int component);
gboolean canvas_has_alpha (const Canvas *canvas);
gboolean canvas_is_rgb (const Canvas *canvas);

/* Components are Y, Cb, Cr or R, G, B. Coordinates are in pixels, for chroma too. */
int canvas_get (const Canvas *canvas, int component, int x, int y);
void canvas_set (Canvas *canvas, int component, int x, int y, int value);

/* Between a sample and levels: 0 to 255 from black to white, and 0 for no chroma. */
double canvas_to_level (const Canvas *canvas, int component, double sample);
int canvas_from_level (const Canvas *canvas, int component, double level);

void canvas_rgb_to_ycbcr (const Canvas *canvas, const double rgb[3], double ycbcr[3]);
void canvas_encode (const Canvas *canvas, const double rgb[3], int samples[3]);

/* Makes it opaque. Shared chroma is taken from the first pixel that shares it. */
void canvas_draw (Canvas *canvas, CanvasShader shader, gconstpointer data);

void canvas_assert_equal (const Canvas *a, const Canvas *b);
void canvas_assert_padding_intact (const Canvas *canvas);
