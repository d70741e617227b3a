/* SPDX-License-Identifier: MIT */
/* Runs canvases through the public API. */
#pragma once

#include "canvas.h"

#define DRIVE_MAX_OUTPUTS 7

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RelaxEngine, relax_engine_free)

/* Every output that a kind offers, labels first, but for the cut-out, which needs a picture. */
typedef struct {
  int count;
  Canvas *canvas[DRIVE_MAX_OUTPUTS];
  RelaxTarget targets[DRIVE_MAX_OUTPUTS];
  RelaxStats stats;
  GByteArray *geometry; /* the regions, the contours and the points */
} Outputs;

/* Four regions that differ in brightness and in colour. */
typedef struct {
  int width, height;
  int shift; /* moves the regions to the right */
  int noise; /* uniform, up to this many levels either way */
  guint32 seed;
} Quilt;

static inline gboolean
output_is_map (RelaxOutput output)
{
  return output < RELAX_OUTPUT_OVERLAY || output == RELAX_OUTPUT_MATTE;
}

/* Adds a test for each kind, which it receives as GINT_TO_POINTER(). */
void drive_add (const char *path, GTestDataFunc test);

RelaxSettings drive_settings (RelaxKind kind);
RelaxEngine *drive_engine (RelaxKind kind, const RelaxSettings *settings);

/* The canvases start out full of rubbish. */
Outputs *outputs_new (RelaxKind kind, const Canvas *input, GRand *rand);
void outputs_free (Outputs *outputs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Outputs, outputs_free)

RelaxStatus outputs_try (Outputs *outputs, RelaxEngine *engine, const Canvas *input);
void outputs_fill (Outputs *outputs, RelaxEngine *engine, const Canvas *input);
void outputs_assert_equal (const Outputs *a, const Outputs *b);

int quilt_region (const Quilt *quilt, int x, int y);
void quilt_shade (int x, int y, gconstpointer data, double rgb[3]); /* a Quilt */
Canvas *quilt_canvas (RelaxFormat format, const Quilt *quilt, GRand *rand);
