/* SPDX-License-Identifier: MIT */
/* The noise of each tile, from two witnesses. A frame's own finest detail may be pattern, and what
 * changes from frame to frame may be motion, but noise shows in both. */
#pragma once

#include "scene/frame_statistics.h"

typedef struct NoiseMeter NoiseMeter;

/* The planes have a value for each tile. */
typedef struct {
  Noise noise[MAX_PLANES];
  /* The two parts of a tile's noise, as Scene's sigma: what stays, and what averages away. */
  Plane fixed, fleeting;
  Plane total; /* of the two */
  /* The share of `noise` that this frame differs from the mean by where it is quiet, and that over
   * a tile's own, in 32768ths. */
  float changing_share;
  Plane quietness;
} NoiseMap;

NoiseMeter *rlx_noise_meter_new (Arena *arena, const Compute *compute, const Scene *scene);

/* Follows a change of the working units. */
void rlx_noise_meter_rescale (NoiseMeter *meter, float gain);

/* The same for the meter's whole life. */
const NoiseMap *rlx_noise_meter_map (const NoiseMeter *meter);

/* The first witness, for each row of tiles as it is read. */
void rlx_noise_meter_look (NoiseMeter *meter, const Frame *frame, int tile_y, int worker);

/* The second, from how its cells of intensity differ from the mean's. */
void rlx_noise_meter_look_at_change (
    NoiseMeter *meter, const Plane *residual, int tile_y, int worker);

/* `is_compared` if the second witness counts, against a mean of up to `frames` frames. */
void rlx_noise_meter_update (
    NoiseMeter *meter, const FrameStatistics *statistics, bool is_compared, float frames);
