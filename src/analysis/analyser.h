/* SPDX-License-Identifier: MIT */
/* The life cycle that the edge detector and the segmenter share. */
#pragma once

#include "analysis/drawing.h"
#include "base/compute.h"
#include "scene/scene.h"

typedef uint32_t LabelSet; /* a bit for each class */

/* A class's mean in working units; neutral chroma without colour. */
typedef struct {
  float plane[MAX_PLANES];
} Shade;

/* What a change of settings disturbs. Each includes those before it. */
typedef enum {
  CHANGE_NOTHING,
  CHANGE_LABELS,   /* the classes stand, but every pixel is labelled again */
  CHANGE_RESULT,   /* the analyser starts again from the scene */
  CHANGE_ANALYSER, /* its memory is laid out again */
} Change;

/* The work that an inference did. */
typedef struct {
  int64_t updates;
  int rounds; /* the most that any part took */
} Effort;

typedef struct {
  const Scene *scene;
  const RelaxSettings *settings;
  /* The last result counts for nothing: the stream is new, the warm start is off, or a setting that
   * shapes the result has changed. Every tile is due. */
  bool restart;
  bool relearn; /* nor do the classes and their ids */
  /* What is kept only on demand is wanted: confidence, or a drawing. Every tile is due on the frame
   * that this turns on. */
  bool wants_detail;
  bool wants_marks; /* likewise for edges' labels and probabilities, which a drawing includes */
  bool of_surfaces; /* `model` is surfaces, or has chosen them */
} Request;

typedef struct {
  /* Allocates all that any frame of this geometry needs; the caller checks the arena. Called again
   * for a change of settings that compare() says needs it. */
  void *(*create) (
      Arena *arena, const Compute *compute, const Scene *scene, const RelaxSettings *settings);

  Change (*compare) (const RelaxSettings *before, const RelaxSettings *after);

  /* Fills in the statistics that are its own. */
  void (*analyse) (void *state, const Request *request, RelaxStats *stats);

  /* Row y of a map: in `spare`, up to a multiple of ROW_ALIGN, or in the analyser's own memory with
   * that padding. Called from several threads at once. */
  const uint8_t *(*map_row) (const void *state, RelaxOutput map, int y, uint8_t *spare);

  /* The segmenter's alone: its whole map of labels, and RELAX_MAX_CLASSES means by label. */
  ByteMap (*labels) (const void *state);
  const Shade *(*shades) (const void *state);

  /* The edge detector's alone, and only if the last request wanted detail. */
  Drawing (*drawing) (const void *state);
} Analyser;

extern const Analyser rlx_edge_analyser;
extern const Analyser rlx_segment_analyser;
