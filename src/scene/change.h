/* SPDX-License-Identifier: MIT */
/* How a frame's cells differ from the running mean's, once motion and light are taken out. */
#pragma once

#include "scene/motion.h"
#include "scene/noise_map.h"

typedef struct ChangeMeter ChangeMeter;

/* What brings the mean and the frame into one light. */
typedef struct {
  Exposure exposure; /* of the mean's intensity */
  float chroma_gain;
  const float *row_gains; /* of the frame, for each row of cells; NULL without bands */
  int n_rows;
  float band_share; /* of a row's gain, that the mean takes on: it tends to the bands' average */
  float depth; /* in units: about the most that it changes one part of a block against another */
} Relighting;

typedef struct {
  Relighting light;
  /* For each cell, less a share of the structure around it that the whole frame shows: codecs and
   * motion err most where there is most to err about. Zero beside the rows. */
  Plane residual[MAX_PLANES];
  Plane mismatch; /* what is left even if the cell is two pixels out of place, in any plane */
  /* By how much more than of late the pixels of nearly every still detail have changed, in units. A
   * codec does that at a key frame. */
  float renewal;
  bool is_cut;
} CellChanges;

/* The noise meter gives each tile's noise, and is shown each row of tiles' residuals. */
ChangeMeter *rlx_change_meter_new (
    Arena *arena, const Compute *compute, const Scene *scene, NoiseMeter *noise);

/* `window` is the change in the units themselves, and `frames` the most that the mean holds. */
const CellChanges *rlx_change_measure (ChangeMeter *meter, const Frame *frame,
    const Prediction *prediction, const FrameStatistics *statistics, Exposure window, float frames);

/* For a row of one plane whose middle is `y` pixels down: that of the mean, and of the frame. */
void rlx_relighting_at (
    const Relighting *light, int plane, float y, Exposure *mean, Exposure *frame);
