/* The life cycle that the edge detector and the segmenter share. */
#pragma once

#include "scene/scene.h"

/* A class's mean in working units; neutral chroma without colour. */
typedef struct {
  float plane[MAX_PLANES];
} Shade;

/* The work that an inference did. */
typedef struct {
  int64_t updates;
  int rounds; /* the most that any part took */
} Effort;

typedef struct {
  const Frame *frame;
  const RelaxSettings *settings;
  /* The last result counts for nothing: the stream is new, the warm start is off, or a setting that
   * shapes the result has changed. Every tile is due. */
  bool restart;
  bool relearn; /* nor do the classes and their ids */
  /* A target shows confidence. Every tile is due on the frame that this turns on. */
  bool wants_confidence;
} Request;

typedef struct {
  /* Allocates all that any frame of this geometry needs; the caller checks the arena. Called again
   * for a change of settings that rlx_settings_compare() says needs it. */
  void *(*create) (Arena *arena, const Frame *frame, const RelaxSettings *settings);

  /* Fills in every statistic but sigma. */
  void (*analyse) (void *state, const Request *request, RelaxStats *stats);

  /* The least step of intensity, in working units, that showed in the last result. */
  float (*least_step) (const void *state);

  /* Row y of a map: in `spare` or in the analyser's own memory, padded to ROW_ALIGN either way.
   * Called from several threads at once. */
  const uint8_t *(*map_row) (const void *state, RelaxOutput map, int y, uint8_t *spare);

  /* RELAX_MAX_CLASSES means, indexed by label. NULL for an analyser without classes. */
  const Shade *(*shades) (const void *state);
} Analyser;

extern const Analyser rlx_edge_analyser;
extern const Analyser rlx_segment_analyser;
